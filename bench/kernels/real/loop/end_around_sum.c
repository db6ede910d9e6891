// One's-complement sum of 32-bit words, two per trip, each carry added back at once.
// check: word.len=n/4 sizes=64,1500,65000
#include <stdint.h>

uint32_t end_around_sum(const uint32_t *word, int n)
{
    uint32_t acc = 0, half;
    while (n > 7) {
        half = acc + *word++;
        if (half < acc)
            half++;
        acc = half + *word++;
        if (acc < half)
            acc++;
        n -= 8;
    }
    return (acc >> 16) + (acc & 0xffff);
}
