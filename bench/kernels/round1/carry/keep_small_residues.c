// Unpacks 12-bit values and keeps those below a modulus until the output is full.
// check: room=256 kept.len=256 sizes=168,504
#include <stdint.h>

#define MODULUS 3329

unsigned int keep_small_residues(int16_t *kept, unsigned int room, const uint8_t *noise, unsigned int n) {
    unsigned int got, at;
    uint16_t lo, hi;
    got = at = 0;
    while (got < room && at + 3 <= n) {
        lo = (noise[at] | ((uint16_t)noise[at + 1] << 8)) & 0xFFF;
        hi = ((noise[at + 1] >> 4) | ((uint16_t)noise[at + 2] << 4)) & 0xFFF;
        at += 3;
        if (lo < MODULUS)
            kept[got++] = lo;
        if (got < room && hi < MODULUS)
            kept[got++] = hi;
    }
    return got;
}
