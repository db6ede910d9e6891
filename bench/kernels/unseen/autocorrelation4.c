// Signal processing: the first four lags at once.
// check: x.len=n+3 r.len=4
#include <stdint.h>

void autocorrelation4(const int16_t *x, int n, int64_t *r)
{
    int64_t r0 = 0, r1 = 0, r2 = 0, r3 = 0;
    for (int i = 0; i < n; i++) {
        r0 += x[i] * x[i];
        r1 += x[i] * x[i + 1];
        r2 += x[i] * x[i + 2];
        r3 += x[i] * x[i + 3];
    }
    r[0] = r0;
    r[1] = r1;
    r[2] = r2;
    r[3] = r3;
}
