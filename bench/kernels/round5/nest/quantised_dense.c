// An int8 fully connected layer of depth n: dot products with zero points, then bias, rescaling and a clamp.
// check: x.len=2*n x=-128:127 w.len=64*n w=-127:127 bias.len=64 bias=-20000:20000 y.len=128 rows=2 units=64 x_zero=128 w_zero=0 y_zero=-5 gain=1395864371 shift=-11 lo=-128 hi=127 sizes=64,256,2048
#include <stdint.h>

static inline int32_t rescale(int32_t v, int32_t gain, int shift)
{
    const int drop = 31 - shift;
    const int64_t half = (int64_t)1 << (drop - 1);
    return (int32_t)((v * (int64_t)gain + half) >> drop);
}

static inline int32_t larger(int32_t a, int32_t b) { return a < b ? b : a; }
static inline int32_t smaller(int32_t a, int32_t b) { return b < a ? b : a; }

void quantised_dense(const int8_t *x, const int8_t *w, const int32_t *bias, int8_t *y, int rows,
                     int units, int n, int32_t x_zero, int32_t w_zero, int32_t y_zero,
                     int32_t gain, int shift, int32_t lo, int32_t hi)
{
    for (int r = 0; r < rows; ++r) {
        for (int u = 0; u < units; ++u) {
            int32_t total = 0;
            for (int t = 0; t < n; ++t) {
                int32_t xv = x[r * n + t];
                int32_t wv = w[u * n + t];
                total += (wv + w_zero) * (xv + x_zero);
            }
            if (bias) {
                total += bias[u];
            }
            total = rescale(total, gain, shift);
            total += y_zero;
            total = larger(total, lo);
            total = smaller(total, hi);
            y[u + units * r] = (int8_t)total;
        }
    }
}
