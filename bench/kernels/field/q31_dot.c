// Signal processing: fixed point, with a 64-bit accumulator.
// check: a=-4194304:4194304 b=-4194304:4194304
#include <stdint.h>

int64_t q31_dot(const int32_t *a, const int32_t *b, uint32_t n)
{
    int64_t acc = 0;
    while (n > 0) {
        acc += (int64_t)*a++ * *b++;
        n--;
    }
    return acc;
}
