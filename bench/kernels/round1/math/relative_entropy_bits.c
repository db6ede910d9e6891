// Relative entropy in bits, leaving at once with infinity where the model gives no mass.
// check: fp=reassoc seen=0:1 model=0.01:1 scale=8 sizes=20,400,8000
#include <math.h>
#include <stdint.h>

float relative_entropy_bits(const float *seen, const float *model, int64_t n) {
    int64_t k;
    float bits;
    bits = 0.;
    for (k = 0; k < n; k++)
        if (seen[k] > 0.) {
            if (model[k] == 0.) return INFINITY;
            else bits += seen[k] * log2(seen[k] / model[k]);
        }
    return bits;
}
