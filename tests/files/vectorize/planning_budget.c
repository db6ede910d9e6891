/* Unrolled, these are 32 sums whose terms share long chains of conditions. To price every way of
 * packing them would take more memory than the compiler may have.
 *
 * RUN: foldjit explain %s | FileCheck %s
 * CHECK: in sums_until_below: early-exit loop
 */
#include <stdint.h>

void sums_until_below(uint16_t at, const uint32_t *restrict a, int64_t *restrict out)
{
    int64_t sums[32] = {0};
    uint32_t limit = a[5];
    uint16_t base = at;
    for (uint32_t row = 0; row < 17; row++)
        for (uint32_t k = 0; k < 32; k++, at++) {
            if (a[row + at] < limit)
                break;
            sums[k] += a[row + at] * a[row * 32 + (uint16_t)(base + k)];
        }
    for (int k = 0; k < 32; k++)
        out[k] += !sums[k];
}
