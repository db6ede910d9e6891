// Occurrences of one two-bit base in a full bucket of 128, counted with bit tricks on joined words.
// check: bucket.len=8 base=2 before=100000
#include <stdint.h>

static inline int hits32(uint64_t w, int base) {
    w = ((base & 2) ? w : ~w) >> 1 & ((base & 1) ? w : ~w) & 0x5555555555555555ull;
    w = (w & 0x3333333333333333ull) + (w >> 2 & 0x3333333333333333ull);
    return ((w + (w >> 4)) & 0x0f0f0f0f0f0f0f0full) * 0x0101010101010101ull >> 56;
}

uint64_t base_rank128(const uint32_t *bucket, uint64_t before, uint8_t base) {
    const uint32_t *w = bucket, *stop = bucket + 8;
    uint64_t rank = before;
    for (; w < stop; w += 2) rank += hits32((uint64_t)w[0] << 32 | w[1], base);
    return rank;
}
