// REQUIRES: x86_64
// RUN: foldjit build %s --target=x86-64-v3 --time-limit=60 -o %t.so
// Unrolled, this is a long chain of conditions in which each link is used twice.
#include <stdint.h>

void first_and_sum(const int32_t a[static 780], const int32_t b[static 46],
                   const int32_t c[static 46], uint64_t sum, int64_t *out)
{
    _Bool found = 0;
    int32_t at = -1;
    for (int j = 0; j != 46; j++) {
        if (b[j] < a[17 * (45 - j) + 3]) {
            if (!found && ~a[17 * (45 - j) + 9] >= a[17 * (45 - j) + 14]) {
                found = 1;
                at = j;
            }
        } else {
            sum += (uint32_t)((c[j] >= a[17 * (45 - j) + 1] ? b[j] : c[j]) & a[17 * (45 - j) + 6] / 10);
        }
    }
    out[0] = found;
    out[1] = at;
    out[2] = sum;
}
