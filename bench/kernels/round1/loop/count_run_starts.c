// Counts the 16-bit values that do not follow their predecessor by one.
// check: values=100:103 sizes=50,500,4096
#include <stdint.h>

int32_t count_run_starts(const uint16_t *values, int32_t n) {
    int32_t starts = 0;
    int32_t last = -2;
    for (const uint16_t *v = values; v != values + n; ++v) {
        if (*v != last + 1) starts++;
        last = *v;
    }
    return starts;
}
