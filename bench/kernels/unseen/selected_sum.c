// Column stores: a sum through a selection vector.
// check: row=0:2047 value.len=2048
#include <stddef.h>
#include <stdint.h>

int64_t selected_sum(const int64_t *value, const uint16_t *row, size_t n)
{
    int64_t sum = 0;
    for (size_t k = 0; k < n; k++)
        sum += value[row[k]];
    return sum;
}
