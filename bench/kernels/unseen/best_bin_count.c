// Vector search: how many 256-bit codes lie within a radius.
// check: query.len=4 codes.len=4*n radius=120 sizes=20,1000,10000
#include <stddef.h>
#include <stdint.h>

int best_bin_count(const uint64_t *query, const uint64_t *codes, int radius, size_t n)
{
    int hits = 0;
    for (size_t i = 0; i < n; i++, codes += 4) {
        int distance = 0;
        for (int w = 0; w < 4; w++)
            distance += __builtin_popcountll(query[w] ^ codes[w]);
        if (distance <= radius)
            hits++;
    }
    return hits;
}
