// Rebuilds a strictly rising list in place from its gaps, each stored less one; unrolled by four.
// check: list=0:255 prev=1000 sizes=128,256,4096
#include <stdint.h>

#define RISE(t) w[t] = (prev += w[t] + floor_gap)
#define RESTORE(type, base, count, gap) { type *w; const type floor_gap = gap; \
    for (w = base; w != base + (count & ~3u); w += 4) { RISE(0); RISE(1); RISE(2); RISE(3); } \
    for (; w != base + count; w++) RISE(0); \
}

void undo_gaps(uint32_t *list, unsigned n, uint32_t prev)
{
    RESTORE(uint32_t, list, n, 1);
}
