// Chi-square distance of two histograms, skipping bins that are empty in both.
// check: fp=reassoc P=0:1 Q=0:1 sizes=128,1000,16000
#include <stddef.h>

float chi_square_gap(size_t n, float const *P, float const *Q) {
    float const *stop = P + n;
    float total = 0.0;
    while (P < stop) {
        float p = *P++;
        float q = *Q++;
        float gap = p - q;
        float both = (p + q);
        float square = gap * gap;
        if (both) {
            float share = square / both;
            total += share;
        }
    }
    return total;
}
