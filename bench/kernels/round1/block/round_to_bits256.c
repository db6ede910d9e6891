// Rounds 256 residues to one bit each and ors them into 32 bytes.
// check: bits.len=32 v.type=int16_t v.len=256 v=0:3328
#include <stdint.h>

#define DEGREE 256
typedef struct { int16_t c[DEGREE]; } ring_elem;

void round_to_bits256(uint8_t bits[DEGREE / 8], const ring_elem *v) {
    unsigned int byte, bit;
    uint32_t u;
    for (byte = 0; byte < DEGREE / 8; byte++) {
        bits[byte] = 0;
        for (bit = 0; bit < 8; bit++) {
            u = v->c[8 * byte + bit];
            u <<= 1;
            u += 1665;
            u *= 80635;
            u >>= 28;
            u &= 1;
            bits[byte] |= u << bit;
        }
    }
}
