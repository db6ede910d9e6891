// Minimum of an int column in which INT32_MIN stands for null; null if there is no value.
// check: cell=-1000000:1000000 sizes=1000,100000,1000000
#include <stdint.h>

#define NO_VALUE INT32_MIN

int32_t column_min_nullable(int32_t *cell, int64_t n)
{
    if (n == 0) {
        return NO_VALUE;
    }
    const int32_t *stop = cell + n;
    int32_t lowest = NO_VALUE;
    for (; cell < stop; cell++) {
        const int32_t v = *cell;
        if (v != NO_VALUE && (v < lowest || lowest == NO_VALUE)) {
            lowest = v;
        }
    }
    return lowest;
}
