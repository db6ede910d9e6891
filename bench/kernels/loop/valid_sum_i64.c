// A column with a validity bitmap.
// check: valid.len=(n+7)/8 value=-10000000000000:10000000000000
#include <stddef.h>
#include <stdint.h>

int64_t valid_sum_i64(const int64_t *value, const uint8_t *valid, size_t n)
{
    int64_t s = 0;
    for (size_t i = 0; i < n; i++)
        if (valid[i / 8] >> (i % 8) & 1)
            s += value[i];
    return s;
}
