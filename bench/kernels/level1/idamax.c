// check: incx=1 openblas=cblas_idamax numpy=abs(x).argmax()
#include <math.h>
#include <stddef.h>

size_t idamax(int n, const double *x, int incx)
{
    size_t best = 0;
    double top = -1;
    for (long i = 0; i < n; i++)
        if (fabs(x[i * incx]) > top) {
            top = fabs(x[i * incx]);
            best = i;
        }
    return best;
}
