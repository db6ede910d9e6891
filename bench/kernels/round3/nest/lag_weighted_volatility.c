// Each day's variance as a weighted sum of past squared returns, with extra weight on losses.
// check: fp=reassoc ret=-3:3 plain.len=22 plain=0:0.06 on_loss.len=22 on_loss=0:0.02 lags=22 base=0.05 presample=1.5 lowest=0.001 highest=1000 sizes=250,1000,5000
#include <math.h>

void lag_weighted_volatility(const double *ret, const double *plain, const double *on_loss, int lags, int n,
                             double base, double presample, double lowest, double highest,
                             double *squared, double *variance)
{
    for (int day = 0; day < n; day++) {
        squared[day] = ret[day] * ret[day];
        variance[day] = base;
        for (int k = 0; k < lags; k++) {
            if (day - k - 1 >= 0)
                variance[day] += (plain[k] + on_loss[k] * (ret[day - k - 1] < 0)) * squared[day - k - 1];
            else
                variance[day] += (plain[k] + 0.5 * on_loss[k]) * presample;
        }
        if (variance[day] < lowest)
            variance[day] = lowest;
        else if (variance[day] > highest)
            variance[day] = highest + log(variance[day] / highest);
    }
}
