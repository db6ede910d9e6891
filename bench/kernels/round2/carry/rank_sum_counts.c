// The sums of a rank test on two histograms, one of which uses a running total of the other.
// check: ref=0:30 alt=0:30 sums.len=5 sizes=60,100
#include <stdint.h>

void rank_sum_counts(int *ref, int *alt, int n, int64_t *sums) {
    int bin;
    int64_t ties;
    int level = 0, below = 0, nref = 0, nalt = 0;
    for (ties = 0, bin = n - 1; bin >= 0; bin--) {
        level += ref[bin] * alt[bin];
        below += ref[bin] * nalt;
        nref += ref[bin];
        nalt += alt[bin];
        int both = ref[bin] + alt[bin];
        ties += (both * both - 1) * both;
    }
    sums[0] = level;
    sums[1] = below;
    sums[2] = nref;
    sums[3] = nalt;
    sums[4] = ties;
}
