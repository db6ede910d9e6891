// Size in bits of a compressed block from its symbol counts, code lengths and extra bits.
// check: lit_seen.len=288 lit_bits.len=288 far_seen.len=32 far_bits.len=32 lit_seen=0:5000 far_seen=0:5000 lit_bits=0:15 far_bits=0:15
#include <stddef.h>

static int length_extra(int sym) {
    static const int extra[29] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 0};
    return extra[sym - 257];
}

static int distance_extra(int sym) {
    static const int extra[30] = {0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13};
    return extra[sym];
}

size_t deflate_block_bits(const size_t *lit_seen, const size_t *far_seen, const unsigned *lit_bits, const unsigned *far_bits) {
    size_t total = 0;
    size_t s;
    for (s = 0; s < 256; s++) {
        total += lit_bits[s] * lit_seen[s];
    }
    for (s = 257; s < 286; s++) {
        total += lit_bits[s] * lit_seen[s];
        total += length_extra(s) * lit_seen[s];
    }
    for (s = 0; s < 30; s++) {
        total += far_bits[s] * far_seen[s];
        total += distance_extra(s) * far_seen[s];
    }
    total += lit_bits[256];
    return total;
}
