// Quantised inference: unsigned bytes with zero points.
// check: a_zero=121 b_zero=130
#include <stdint.h>

int32_t zero_point_dot(const uint8_t *a, uint8_t a_zero, const uint8_t *b, uint8_t b_zero, int n)
{
    int32_t acc = 0;
    for (int k = 0; k < n; k++)
        acc += (a[k] - a_zero) * (b[k] - b_zero);
    return acc;
}
