// The two parities of a RAID-6 stripe of n words a disk: a plain XOR, and a Horner sum in GF(256).
// check: disks=8 stripe.len=8*n sizes=512,8192
#include <stdint.h>

#define ALL_BUT_LOW 0xfefefefefefefefeULL
#define TOP_BITS 0x8080808080808080ULL
#define REDUCER 0x1d1d1d1d1d1d1d1dULL

int dual_stripe_parity(const uint64_t *stripe, int disks, int n, uint64_t *plain, uint64_t *weighted)
{
    uint64_t x, h, word;
    int at, d;

    if (disks < 2)
        return 1;

    for (at = 0; at < n; at++) {
        h = x = stripe[(disks - 1) * n + at];
        for (d = disks - 2; d >= 0; d--) {
            x ^= word = stripe[d * n + at];
            h = word ^ (((h << 1) & ALL_BUT_LOW) ^ ((((h & TOP_BITS) << 1) - ((h & TOP_BITS) >> 7)) & REDUCER));
        }
        plain[at] = x;
        weighted[at] = h;
    }
    return 0;
}
