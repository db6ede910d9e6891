// Column stores: how well a column would compress.
// check: value=0:3
#include <stddef.h>
#include <stdint.h>

size_t count_runs(const uint32_t *value, size_t n)
{
    size_t runs = n > 0;
    for (size_t i = 1; i < n; i++)
        if (value[i] != value[i - 1])
            runs++;
    return runs;
}
