// Quantised inference: 4-bit codes that pick from a table.
// check:
#include <stddef.h>
#include <stdint.h>

static const int8_t level[16] = {-127, -104, -83, -65, -49, -35, -22, -10,
                                 1,    13,   25,  38,  53,  69,  89,  113};

int32_t table_weights_dot(const uint8_t *code, const int8_t *x, size_t n)
{
    int32_t sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += level[code[i] & 15] * x[i];
    return sum;
}
