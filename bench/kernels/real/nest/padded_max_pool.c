// Max pooling of an n by n plane with a run-time window, step and padding.
// check: window=3 step=2 in.len=n*n out.len=((n+1)>>1)*((n+1)>>1) sizes=13,26,64
#include <float.h>

void padded_max_pool(const float *in, float *out, int n, int window, int step)
{
    int side = (n + 1) / 2, shift = -(window / 2);
    for (int r = 0; r < side; ++r)
        for (int c = 0; c < side; ++c) {
            float top = -FLT_MAX;
            for (int dy = 0; dy < window; ++dy)
                for (int dx = 0; dx < window; ++dx) {
                    int y = shift + r * step + dy, x = shift + c * step + dx;
                    int inside = y >= 0 && y < n && x >= 0 && x < n;
                    float v = inside != 0 ? in[x + n * y] : -FLT_MAX;
                    top = v > top ? v : top;
                }
            out[c + side * r] = top;
        }
}
