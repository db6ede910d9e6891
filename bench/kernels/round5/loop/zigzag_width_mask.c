// OR of the zigzag-coded differences of neighbours, whose top bit gives the packing width; unrolled by four.
// check: vals=100000:101000 prev=100500 sizes=128,256,4096
#include <stdint.h>

#define FOLD(t) d = (int32_t)w[t] - (int32_t)prev; z = ((uint32_t)d << 1) ^ (uint32_t)(d >> 31); prev = w[t]
#define EACH(base, count, then) { \
    for (w = base; w != base + (count & ~3u); w += 4) { FOLD(0); then; FOLD(1); then; FOLD(2); then; FOLD(3); then; } \
    for (; w != base + count; w++) { FOLD(0); then; } \
}

uint32_t zigzag_width_mask(uint32_t *vals, unsigned n, uint32_t prev)
{
    uint32_t mask = 0, z, *w;
    int32_t d;
    EACH(vals, n, mask |= z);
    return mask;
}
