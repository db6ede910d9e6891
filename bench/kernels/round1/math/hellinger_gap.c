// Hellinger distance of two float histograms, with a double constant in the term.
// check: fp=reassoc P=0:1 Q=0:1 sizes=128,1000,16000
#include <math.h>
#include <stddef.h>

float hellinger_gap(size_t n, float const *P, float const *Q) {
    float const *stop = P + n;
    float total = 0.0;
    while (P < stop) {
        float p = *P++;
        float q = *Q++;
        total += p + q - 2.0 * sqrtf(p * q);
    }
    return total;
}
