// Array libraries: two passes, summed in double.
// check: fp=reassoc least=1
#include <stddef.h>

double variance_f32(const float *x, size_t n)
{
    double mean = 0, squares = 0;
    for (size_t i = 0; i < n; i++)
        mean += x[i];
    mean /= n;
    for (size_t i = 0; i < n; i++)
        squares += (x[i] - mean) * (x[i] - mean);
    return squares / n;
}
