// Counts each byte value, then finds the last one used and the largest count.
// check: tally.len=256 top.len=1 sizes=100,1400,65536
#include <stddef.h>
#include <stdint.h>
#include <string.h>

unsigned byte_census(unsigned *tally, unsigned *top, const uint8_t *data, size_t n) {
    const uint8_t *at = data;
    const uint8_t *const stop = at + n;
    unsigned last = 255, most = 0;
    memset(tally, 0, (last + 1) * sizeof(*tally));
    if (n == 0) { *top = 0; return 0; }
    while (at < stop) {
        tally[*at++]++;
    }
    while (!tally[last]) last--;
    *top = last;
    for (uint32_t v = 0; v <= last; v++)
        if (tally[v] > most) most = tally[v];
    return most;
}
