// BLAS level 1: the norm of a complex vector, without scaling.
// check: fp=reassoc z.type=double z.len=2*n
#include <math.h>

typedef struct {
    double re, im;
} complex_number;

double dznrm2(int n, const complex_number *z)
{
    double squares = 0;
    for (int i = 0; i < n; i++)
        squares += z[i].re * z[i].re + z[i].im * z[i].im;
    return sqrt(squares);
}
