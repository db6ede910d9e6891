// Collects one chosen bit from each of 64 words into a single word.
// check: len=64 plane=19
#include <stdint.h>

uint64_t gather_bit_plane64(const uint32_t *restrict coeff, unsigned plane) {
    uint64_t word = 0;
    unsigned k;
    for (k = 0; k < 64; k++)
        word += (uint64_t)((coeff[k] >> plane) & 1u) << k;
    return word;
}
