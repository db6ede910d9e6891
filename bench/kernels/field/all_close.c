// Array libraries: stops at the first pair that differs.
// check: a=0:1 b=0:1 tolerance=1
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

bool all_close(const double *a, const double *b, double tolerance, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (!(fabs(a[i] - b[i]) <= tolerance))
            return false;
    return true;
}
