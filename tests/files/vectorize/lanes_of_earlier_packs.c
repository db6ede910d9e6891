// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v4 --width=128 --accumulators=1 | FileCheck %s
// A pack is priced while its scalars are lanes of another's vectors, which are not legal yet.
#include <stdint.h>

// CHECK: in greatest_differences: {{.*}}umax loop of i8: vectorised at 128 bits
void greatest_differences(uint64_t n, uint64_t m, uint64_t pitch, uint8_t *restrict most,
                          const uint8_t *a, const uint8_t *b, uint16_t *rows)
{
    for (uint64_t i = 0; i < n; i++) {
        uint16_t row = 178;
        for (uint64_t j = 0; j < m; j++, row++)
            for (uint64_t k = 0; k < 32; k++) {
                uint8_t x = a[j * 32 + k], y = b[row * pitch + k], gap = x > y ? x - y : y - x;
                if (gap > most[i * 32 + k])
                    most[i * 32 + k] = gap;
            }
        rows[i] += row;
    }
}
