// For each half of a texture block, the one of eight modifier tables with the least error, packed into its code word.
// check: len=16 misfit=0:4000000000 code=1193046
#include <stddef.h>
#include <stdint.h>

static size_t cheapest(const uint64_t *cost, size_t count)
{
    size_t pick = 0;
    for (size_t t = 1; t < count; t++) {
        if (cost[t] < cost[pick]) {
            pick = t;
        }
    }
    return pick;
}

uint64_t best_tables_2x8(uint64_t code, const uint64_t *misfit)
{
    size_t half[2];
    half[0] = cheapest(misfit, 8);
    half[1] = cheapest(misfit + 8, 8);
    code |= half[0] << 26;
    code |= half[1] << 29;
    return code;
}
