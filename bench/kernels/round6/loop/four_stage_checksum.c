// Continues a storage block's checksum: four cascaded 64-bit sums over 32-bit words.
// check: words=0:4294967295 state.len=4 sizes=128,1024,32768
#include <stdint.h>

#define STORE_SUMS(s, w, x, y, z) ((s)[0] = (w), (s)[1] = (x), (s)[2] = (y), (s)[3] = (z))

void four_stage_checksum(uint64_t *state, const uint32_t *words, uint64_t n)
{
    const uint32_t *w = words;
    const uint32_t *stop = w + n;
    uint64_t s1 = state[0], s2 = state[1], s3 = state[2], s4 = state[3];

    for (; w < stop; w++) {
        s1 += w[0];
        s2 += s1;
        s3 += s2;
        s4 += s3;
    }
    STORE_SUMS(state, s1, s2, s3, s4);
}
