// Array libraries: the greatest of each row.
// check: m.len=n*24 cols=24 sizes=20,1000,10000
#include <stdint.h>

void axis_max(const int16_t *m, int n, int cols, int16_t *out)
{
    for (int r = 0; r < n; r++) {
        int16_t top = INT16_MIN;
        for (int c = 0; c < cols; c++)
            top = m[r * cols + c] > top ? m[r * cols + c] : top;
        out[r] = top;
    }
}
