// Column stores: the bounds of a column whose nulls are a sentinel.
// check: bounds.len=2
#include <stddef.h>
#include <stdint.h>

void zone_map(const int64_t *value, size_t n, int64_t *bounds)
{
    int64_t lo = INT64_MAX, hi = INT64_MIN;
    for (size_t i = 0; i < n; i++) {
        if (value[i] == INT64_MIN)
            continue;
        lo = value[i] < lo ? value[i] : lo;
        hi = value[i] > hi ? value[i] : hi;
    }
    bounds[0] = lo;
    bounds[1] = hi;
}
