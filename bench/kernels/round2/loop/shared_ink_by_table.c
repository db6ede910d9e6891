// Pixels set in both of two bitmap rows, counted a byte at a time through a table.
// check: ones.len=256 ones=0:8 sizes=4,80,2000
#include <stdint.h>

int32_t shared_ink_by_table(uint32_t *upper, uint32_t *lower, int32_t n, int32_t *ones) {
    int32_t w, ink = 0;
    uint32_t both;
    for (w = 0; w < n; w++) {
        both = upper[w] & lower[w];
        ink += ones[both & 0xff] +
               ones[(both >> 8) & 0xff] +
               ones[(both >> 16) & 0xff] +
               ones[both >> 24];
    }
    return ink;
}
