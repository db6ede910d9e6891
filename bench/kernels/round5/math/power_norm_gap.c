// Minkowski distance of two vectors, with the order given at run time.
// check: fp=reassoc p=-1:1 q=-1:1 order=2.5 scale=6 sizes=16,128,2000
#include <math.h>

double power_norm_gap(const double *p, const double *q, long n, double order)
{
    double total = 0.0, apart;
    long t;

    for (t = 0; t < n; t++) {
        apart = fabs(p[t] - q[t]);
        total = total + pow(apart, order);
    }
    return pow(total, 1.0 / order);
}
