// Index of the complex sample with the most power.
// check: corr.type=float corr.len=2*n corr=-1:1 sizes=128,1920,30720
#include <math.h>
#include <stdint.h>

struct iq {
    float re, im;
};

uint32_t correlation_peak(struct iq *corr, int n)
{
    float top = -INFINITY;
    uint32_t where = 0;

    for (int t = 0; t < n; t++) {
        struct iq z = corr[t];
        float power = z.re * z.re + z.im * z.im;
        if (power > top) {
            top = power;
            where = (uint32_t)t;
        }
    }
    return where;
}
