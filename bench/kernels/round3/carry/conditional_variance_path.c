// The GARCH variance of each day from earlier shocks and earlier variances, kept within bounds.
// check: fp=reassoc coef.len=3 coef=0.05:0.9 shock2=0:4 n_shock=1 n_var=1 presample=1.5 lowest=0.001 highest=1000 scale=50 sizes=250,1000,5000
#include <math.h>

static inline double within(double v, double lowest, double highest)
{
    if (v < lowest)
        v = lowest;
    else if (v > highest)
        v = isinf(v) ? highest + 1000 : highest + log(v / highest);
    return v;
}

void conditional_variance_path(const double *coef, const double *shock2, double *variance, int n_shock, int n_var,
                               int n, double presample, double lowest, double highest)
{
    for (int day = 0; day < n; day++) {
        int c = 0;
        variance[day] = coef[c++];
        for (int k = 0; k < n_shock; k++, c++) {
            if (day - 1 - k < 0)
                variance[day] += coef[c] * presample;
            else
                variance[day] += coef[c] * shock2[day - 1 - k];
        }
        for (int k = 0; k < n_var; k++, c++) {
            if (day - 1 - k < 0)
                variance[day] += coef[c] * presample;
            else
                variance[day] += coef[c] * variance[day - 1 - k];
        }
        variance[day] = within(variance[day], lowest, highest);
    }
}
