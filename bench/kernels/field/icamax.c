// BLAS level 1: the largest of some complex numbers.
// check: x.len=2*n least=1
#include <math.h>

int icamax(int n, const float *x)
{
    int index = 0;
    float top = fabsf(x[0]) + fabsf(x[1]);
    for (int i = 1; i < n; i++) {
        float size = fabsf(x[2 * i]) + fabsf(x[2 * i + 1]);
        if (size > top) {
            index = i;
            top = size;
        }
    }
    return index + 1;
}
