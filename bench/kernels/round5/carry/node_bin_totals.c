// Gradient, curvature and row count per feature bin for the rows of a boosted tree's node; unrolled by four.
// check: rows=0:99999 bin_of.len=100000 bin_of=0:254 grad=-1:1 curve=0:0.25 bins.type=uint64_t bins.len=768 sizes=200,5000,50000
#include <stdint.h>
#include <string.h>

struct bin {
    double grad, curve;
    unsigned int rows, unused;
};

void node_bin_totals(const unsigned int *rows, unsigned int n, const uint8_t *bin_of,
                     const float *grad, const float *curve, struct bin *bins)
{
    unsigned int whole = (n / 4) * 4;
    unsigned int t, a, b, c, d;

    memset(bins, 0, 256 * sizeof *bins);
    for (t = 0; t < whole; t += 4) {
        a = bin_of[rows[t]];
        b = bin_of[rows[t + 1]];
        c = bin_of[rows[t + 2]];
        d = bin_of[rows[t + 3]];

        bins[a].grad += grad[t];
        bins[b].grad += grad[t + 1];
        bins[c].grad += grad[t + 2];
        bins[d].grad += grad[t + 3];

        bins[a].curve += curve[t];
        bins[b].curve += curve[t + 1];
        bins[c].curve += curve[t + 2];
        bins[d].curve += curve[t + 3];

        bins[a].rows += 1;
        bins[b].rows += 1;
        bins[c].rows += 1;
        bins[d].rows += 1;
    }
    for (t = whole; t < n; t++) {
        a = bin_of[rows[t]];
        bins[a].grad += grad[t];
        bins[a].curve += curve[t];
        bins[a].rows += 1;
    }
}
