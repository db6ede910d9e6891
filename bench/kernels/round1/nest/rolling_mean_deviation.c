// Mean absolute deviation of each window of prices about that window's running mean.
// check: fp=reassoc scale=110 price=90:110 span=20 sizes=100,1000,10000
#include <math.h>

void rolling_mean_deviation(int n, const double *price, int span, double *result) {
    const double share = 1.0 / span;
    double window = 0;
    int day, back;
    for (day = 0; day < n; ++day) {
        window += price[day];
        if (day >= span) window -= price[day - span];
        const double centre = window * share;
        if (day >= span - 1) {
            double spread = 0;
            for (back = 0; back < span; ++back) {
                spread += fabs(centre - price[day - back]);
            }
            *result++ = spread * share;
        }
    }
}
