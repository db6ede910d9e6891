// BLAS level 1, with its increment.
// check: fp=reassoc incx=1
#include <math.h>

float sasum_strided(int n, const float *x, int incx)
{
    float sum = 0;
    for (int i = 0, ix = 0; i < n; i++, ix += incx)
        sum += fabsf(x[ix]);
    return sum;
}
