// Column stores: the bits needed for the differences of a column.
// check: least=1
#include <stddef.h>
#include <stdint.h>

int delta_bits(const uint32_t *value, size_t n)
{
    uint32_t all = 0;
    for (size_t i = 1; i < n; i++) {
        int32_t delta = (int32_t)(value[i] - value[i - 1]);
        all |= (uint32_t)delta << 1 ^ (uint32_t)(delta >> 31);
    }
    return all ? 32 - __builtin_clz(all) : 0;
}
