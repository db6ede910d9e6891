// check: fp=reassoc incx=1 openblas=cblas_sasum numpy=abs(x).sum()
#include <math.h>

float sasum(int n, const float *x, int incx)
{
    float sum = 0;
    for (long i = 0; i < n; i++)
        sum += fabsf(x[i * incx]);
    return sum;
}
