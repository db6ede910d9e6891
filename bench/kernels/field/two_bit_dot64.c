// Quantised inference: four 2-bit weights to a byte.
// check: q.len=16 x.len=64
#include <stdint.h>

int two_bit_dot64(const uint8_t *q, const int8_t *x)
{
    int sum = 0;
    for (int shift = 0; shift < 8; shift += 2)
        for (int l = 0; l < 16; l++)
            sum += x[8 * shift + l] * ((q[l] >> shift) & 3);
    return sum;
}
