// Array libraries: the row of each column's least element.
// check: m.len=n*24 cols=24 row.len=24 least=1 sizes=10,100,4000
#include <stdint.h>

void axis_argmin(const float *m, long n, long cols, int32_t *row)
{
    for (long c = 0; c < cols; c++) {
        float least = m[c];
        int32_t at = 0;
        for (long r = 1; r < n; r++)
            if (m[r * cols + c] < least) {
                least = m[r * cols + c];
                at = (int32_t)r;
            }
        row[c] = at;
    }
}
