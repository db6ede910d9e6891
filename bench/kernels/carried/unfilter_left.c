// Undoes the filter by which each grey pixel was stored less its left neighbour.
// check: sizes=64,1000,8000
#include <stdint.h>

void unfilter_left(const uint8_t *coded, int n, uint8_t *pixel)
{
    uint8_t left = 0;
    while (n-- > 0)
        *pixel++ = left += *coded++;
}
