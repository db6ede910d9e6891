// Column stores: a sum that cannot overflow.
// check: value=-4611686018427387904:4611686018427387904 out.len=2
#include <stddef.h>
#include <stdint.h>

void sum_128(const int64_t *value, size_t n, uint64_t *out)
{
    __int128 sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += value[i];
    out[0] = (uint64_t)sum;
    out[1] = (uint64_t)(sum >> 64);
}
