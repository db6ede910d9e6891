// Rebuilds times from the zigzag-coded differences of their differences.
// check: code=0:2000 start=1700000000
#include <stdint.h>

void timestamps(const uint32_t *code, int n, int64_t start, int64_t *time)
{
    int64_t step = 0;
    for (int i = 0; i < n; i++) {
        step += (int32_t)(code[i] >> 1) ^ -(int32_t)(code[i] & 1);
        start += step;
        time[i] = start;
    }
}
