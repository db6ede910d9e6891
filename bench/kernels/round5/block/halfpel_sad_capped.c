// SAD of an 8x8 block against the mean of two references; gives up after the row that passes a cap.
// check: len=512 cur=100:131 ra=100:131 rb=100:131 pitch=64 cap=450
#include <stdlib.h>

unsigned halfpel_sad_capped(const unsigned char *cur, const unsigned char *ra,
                            const unsigned char *rb, int pitch, unsigned cap)
{
    unsigned cost;
    int rows;
    cost = 0;
    for (rows = 8; rows-- > 0;) {
        int c;
        for (c = 0; c < 8; c++)
            cost += abs(cur[c] - ((ra[c] + rb[c]) >> 1));
        if (cost > cap)
            break;
        cur += pitch;
        ra += pitch;
        rb += pitch;
    }
    return cost;
}
