// Bytes that a prefix code needs: each symbol's count times the length in the low byte of its entry.
// check: table.len=n+2 freq.len=n+1 freq=0:4000 sizes=35,127,255
#include <stddef.h>

static size_t entry_length(size_t entry) { return entry & 0xFF; }

size_t coded_size_estimate(const size_t *table, const unsigned *freq, unsigned n) {
    size_t const *codes = table + 1;
    size_t bits = 0;
    int sym;
    for (sym = 0; sym <= (int)n; ++sym) {
        bits += entry_length(codes[sym]) * freq[sym];
    }
    return bits >> 3;
}
