// Array libraries: the position of the least number.
// check:
#include <math.h>
#include <stddef.h>

ptrdiff_t nan_argmin(const double *a, ptrdiff_t n)
{
    double least = INFINITY;
    ptrdiff_t at = -1;
    for (ptrdiff_t i = n - 1; i >= 0; i--)
        if (a[i] <= least) {
            least = a[i];
            at = i;
        }
    return at;
}
