// Vector search: a float query against a vector of bytes.
// check: fp=reassoc scale=4 step=0.004
#include <stddef.h>
#include <stdint.h>

float l2_u8_to_float(const float *query, const uint8_t *code, float step, size_t n)
{
    float sum = 0;
    for (size_t i = 0; i < n; i++) {
        float t = query[i] - step * code[i];
        sum += t * t;
    }
    return sum;
}
