// Vector search: bits in common and bits in either.
// check: len=8
#include <stdint.h>

float jaccard512(const uint64_t *a, const uint64_t *b)
{
    int both = 0, either = 1;
    for (int w = 0; w < 8; w++) {
        both += __builtin_popcountll(a[w] & b[w]);
        either += __builtin_popcountll(a[w] | b[w]);
    }
    return (float)both / (float)either;
}
