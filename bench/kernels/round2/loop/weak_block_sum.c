// A two-part rolling checksum of signed bytes, advanced four bytes at a time by hand.
// check: sizes=700,4096,32768
#include <stdint.h>

uint32_t weak_block_sum(char *block, int32_t n) {
    int32_t k;
    uint32_t low, high;
    signed char *b = (signed char *)block;
    low = high = 0;
    for (k = 0; k < (n - 4); k += 4) {
        high += 4 * (low + b[k]) + 3 * b[k + 1] + 2 * b[k + 2] + b[k + 3];
        low += (b[k + 0] + b[k + 1] + b[k + 2] + b[k + 3]);
    }
    for (; k < n; k++) {
        low += b[k]; high += low;
    }
    return (low & 0xffff) + (high << 16);
}
