// Column stores: a bitmap of 64-bit words.
// check: valid.len=(n+63)/64
#include <stddef.h>
#include <stdint.h>

int32_t max_not_null(const int32_t *value, const uint64_t *valid, size_t n)
{
    int32_t max = INT32_MIN;
    for (size_t row = 0; row < n; row++) {
        if (!(valid[row >> 6] & (UINT64_C(1) << (row & 63))))
            continue;
        if (value[row] > max)
            max = value[row];
    }
    return max;
}
