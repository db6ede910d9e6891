// A moving sum that ignores NaNs and gives NaN where the window holds too few values.
// check: fp=reassoc span=20 enough=10 scale=20
#include <math.h>
#include <stddef.h>

void window_sum_skipping_nan(const double *series, double *out, ptrdiff_t n, int span, int enough) {
    ptrdiff_t k = 0, present = 0;
    double total = 0, coming, going;
    for (; k < span && k < n; k++) {
        coming = series[k];
        if (coming == coming) {
            total += coming;
            present += 1;
        }
        out[k] = present >= enough ? total : NAN;
    }
    for (; k < n; k++) {
        coming = series[k];
        going = series[k - span];
        if (coming == coming) {
            if (going == going) {
                total += coming - going;
            } else {
                total += coming;
                present++;
            }
        } else if (going == going) {
            total -= going;
            present--;
        }
        out[k] = present >= enough ? total : NAN;
    }
}
