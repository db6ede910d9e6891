// Squared norm of a lattice signature's two halves in 32 bits; all ones if any partial sum reached 2^31.
// check: p=-280:280 q=-280:280 sizes=512,1024
#include <stddef.h>
#include <stdint.h>

uint32_t signature_norm(const int16_t *p, const int16_t *q, size_t n)
{
    uint32_t norm = 0, seen = 0;
    size_t t;

    for (t = 0; t < n; t++) {
        int32_t c;

        c = p[t];
        norm += (uint32_t)(c * c);
        seen |= norm;
        c = q[t];
        norm += (uint32_t)(c * c);
        seen |= norm;
    }
    return norm | -(seen >> 31);
}
