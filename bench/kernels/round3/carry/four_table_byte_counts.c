// The frequency of each byte in a block of quality scores, counted in four tables and then merged.
// check: bytes=2:41 freq.len=256 freq=0:0 sizes=1000,30000,400000
#include <stdint.h>

#define PAD 8

void four_table_byte_counts(const unsigned char *bytes, unsigned int n, uint32_t freq[256]) {
    uint32_t second[256+PAD] = {0}, third[256+PAD] = {0}, fourth[256+PAD] = {0};
    uint32_t k, eights = n & ~7;

    for (k = 0; k < eights; k += 8) {
        freq[bytes[k+0]]++;
        second[bytes[k+1]]++;
        third[bytes[k+2]]++;
        fourth[bytes[k+3]]++;
        freq[bytes[k+4]]++;
        second[bytes[k+5]]++;
        third[bytes[k+6]]++;
        fourth[bytes[k+7]]++;
    }

    while (k < n)
        freq[bytes[k++]]++;

    for (k = 0; k < 256; k++)
        freq[k] += second[k] + third[k] + fourth[k];
}
