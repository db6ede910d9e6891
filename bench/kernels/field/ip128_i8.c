// Vector search: inner product of two quantised embeddings.
// check: len=128
#include <stdint.h>

int32_t ip128_i8(const int8_t *x, const int8_t *y)
{
    int32_t acc = 0;
    for (unsigned d = 0; d != 128; ++d)
        acc += (int32_t)x[d] * (int32_t)y[d];
    return acc;
}
