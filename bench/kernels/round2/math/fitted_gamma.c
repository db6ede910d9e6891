// Count, sum and sum of squares of the exponents that the points of a tone curve imply.
// check: fp=reassoc curve=0:1 stats.len=3 scale=100 sizes=256,4097
#include <math.h>
#include <stdint.h>

void fitted_gamma(const float *curve, uint32_t n, double *stats) {
    double power, total, squares, used, in, out;
    uint32_t k;
    total = squares = used = 0;
    for (k = 1; k + 1 < n; k++) {
        in = (double)k / (n - 1);
        out = (double)curve[k];
        if (out > 0. && out < 1. && in > 0.07) {
            power = log(out) / log(in);
            total += power;
            squares += power * power;
            used++;
        }
    }
    stats[0] = used;
    stats[1] = total;
    stats[2] = squares;
}
