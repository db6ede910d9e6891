// Bits needed for a histogram's symbols, two per trip with a jump into the loop for an odd count.
// check: fp=reassoc counts=0:600 small.len=256 small=0:8 scale=20000 sizes=64,256,704
#include <math.h>
#include <stddef.h>
#include <stdint.h>

static inline double QuickLog(size_t v, const double *small) {
    if (v < 256) {
        return small[v];
    }
    return log2((double)v);
}

double histogram_bit_cost(const uint32_t *counts, size_t n, const double *small) {
    const uint32_t *stop = counts + n;
    size_t all = 0, c;
    double bits = 0;
    if (n & 1) {
        goto second;
    }
    while (counts < stop) {
        c = *counts++;
        all += c;
        bits -= (double)c * QuickLog(c, small);
    second:
        c = *counts++;
        all += c;
        bits -= (double)c * QuickLog(c, small);
    }
    if (all) bits += (double)all * QuickLog(all, small);
    return bits;
}
