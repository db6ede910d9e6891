// Vector search: bfloat16, widened by a shift.
// check: fp=reassoc a=15000:16256 b=15000:16256
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline float widen(uint16_t h)
{
    uint32_t bits = (uint32_t)h << 16;
    float f;
    memcpy(&f, &bits, sizeof f);
    return f;
}

float dot_bf16(const uint16_t *a, const uint16_t *b, size_t n)
{
    float s = 0;
    for (size_t i = 0; i < n; i++)
        s += widen(a[i]) * widen(b[i]);
    return s;
}
