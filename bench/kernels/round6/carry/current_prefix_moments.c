// Prefix sums, in double, of a nanopore current trace and of its squares.
// check: fp=reassoc scale=17000 current=60:130 upto.len=n+1 upto_squared.len=n+1 least=1 sizes=4000,100000
#include <stddef.h>

#define LEAVE_IF(c) if (c) return

void current_prefix_moments(const float *current, double *upto, double *upto_squared, size_t n)
{
    LEAVE_IF(NULL == current);
    LEAVE_IF(NULL == upto);
    LEAVE_IF(NULL == upto_squared);

    upto[0] = 0.0f;
    upto_squared[0] = 0.0f;
    for (size_t t = 0; t < n; ++t) {
        upto[t + 1] = upto[t] + current[t];
        upto_squared[t + 1] = upto_squared[t] + current[t] * current[t];
    }
}
