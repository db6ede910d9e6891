// Product of two numbers of nine 30-bit limbs, summed column by column with a running carry.
// check: len=9 a.type=uint32_t b.type=uint32_t a=0:1073741823 b=0:1073741823 wide.len=18
#include <stdint.h>

struct big {
    uint32_t limb[9];
};

void limb_product_9x9(const struct big *a, const struct big *b, uint32_t *wide)
{
    uint64_t column = 0;
    int c, t;

    for (c = 0; c < 9; c++) {
        for (t = 0; t <= c; t++)
            column += a->limb[t] * (uint64_t)b->limb[c - t];
        wide[c] = column & 0x3FFFFFFFu;
        column >>= 30;
    }
    for (; c < 17; c++) {
        for (t = c - 8; t < 9; t++)
            column += a->limb[t] * (uint64_t)b->limb[c - t];
        wide[c] = column & 0x3FFFFFFFu;
        column >>= 30;
    }
    wide[17] = (uint32_t)column;
}
