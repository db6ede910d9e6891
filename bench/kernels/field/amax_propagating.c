// Array libraries: a maximum that gives NaN if there is one.
// check: least=1
#include <math.h>
#include <stddef.h>

float amax_propagating(const float *a, size_t n)
{
    float m = a[0];
    for (size_t i = 1; i < n; i++)
        m = (m >= a[i] || isnan(m)) ? m : a[i];
    return m;
}
