// Summed in double, where the squares cannot overflow.
// check: fp=reassoc incx=1 openblas=cblas_snrm2 numpy=np.linalg.norm(x)
#include <math.h>

float snrm2(int n, const float *x, int incx)
{
    double sum = 0;
    for (long i = 0; i < n; i++)
        sum += (double)x[i * incx] * x[i * incx];
    return (float)sqrt(sum);
}
