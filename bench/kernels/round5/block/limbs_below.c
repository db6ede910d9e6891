// Whether one nine-limb number is below another, without branches: the limbs' comparisons fill two masks.
// check: len=9 a.type=uint32_t b.type=uint32_t a=0:1073741823 b=0:1073741823
#include <stdint.h>

struct big {
    uint32_t limb[9];
};

int limbs_below(const struct big *a, const struct big *b)
{
    uint32_t under = 0, over = 0;
    int t;
    for (t = 8; t >= 0; t--) {
        under = (under << 1) | (a->limb[t] < b->limb[t]);
        over = (over << 1) | (a->limb[t] > b->limb[t]);
    }
    return under > over;
}
