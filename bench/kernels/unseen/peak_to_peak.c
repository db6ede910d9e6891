// Array libraries: the range of the finite values.
// check:
#include <math.h>

float peak_to_peak(const float *x, int n)
{
    float lo = INFINITY, hi = -INFINITY;
    for (int i = 0; i < n; i++)
        if (isfinite(x[i])) {
            lo = fminf(lo, fabsf(x[i]));
            hi = fmaxf(hi, fabsf(x[i]));
        }
    return hi - lo;
}
