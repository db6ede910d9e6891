// Log likelihood of a tree at one branch: per alignment site, the weighted log of a sum over four rates and all states.
// check: fp=reassoc up.len=16*n down.len=16*n up=0.001:1 down=0.001:1 decay.len=16 decay=0.05:1 copies=1:5 up_lifts=0:1 down_lifts=0:1 states=4 lifted_apart=1 scale=20 sizes=200,2000,20000
#include <math.h>

#define TINY 0x1p-256

double branch_log_likelihood(int *up_lifts, int *down_lifts, int *copies, double *up, double *down,
                             int n, double *decay, const int lifted_apart, const int states)
{
    const int per_site = states * 4;
    double total = 0.0, site, *p, *q;
    int s, rate, t;

    for (s = 0; s < n; s++) {
        for (rate = 0, site = 0.0; rate < 4; rate++) {
            p = &(up[per_site * s + states * rate]);
            q = &(down[per_site * s + states * rate]);
            for (t = 0; t < states; t++)
                site += p[t] * q[t] * decay[rate * states + t];
        }
        if (lifted_apart)
            site = log(0.25 * fabs(site));
        else
            site = log(0.25 * fabs(site)) + (up_lifts[s] + down_lifts[s]) * log(TINY);
        total += copies[s] * site;
    }
    return total;
}
