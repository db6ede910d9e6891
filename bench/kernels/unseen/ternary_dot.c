// Quantised inference: weights of -1, 0 and 1.
// check: w=-1:1
#include <stdint.h>

int32_t ternary_dot(const int8_t *w, const int16_t *x, int n)
{
    int32_t acc = 0;
    for (int i = 0; i < n; i++) {
        if (w[i] > 0)
            acc += x[i];
        else if (w[i] < 0)
            acc -= x[i];
    }
    return acc;
}
