// Canberra distance: each absolute difference over the sum of the two magnitudes, skipping 0/0.
// check: fp=reassoc p=-10:10 q=-10:10 sizes=16,128,2000
#include <math.h>

double relative_gap_sum(const double *p, const double *q, long n)
{
    double total = 0.0, apart, size;
    long t;

    for (t = 0; t < n; t++) {
        apart = fabs(p[t] - q[t]);
        size = fabs(p[t]) + fabs(q[t]);
        if (size > 0.0) {
            total += apart / size;
        }
    }
    return total;
}
