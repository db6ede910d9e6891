// A layer of sigmoid units whose biases and weights are read through one walking pointer.
// check: fp=reassoc units=16 weight.len=16*(n+1) out.len=16 sizes=8,64,784
#include <math.h>

static double squash(double z) {
    if (z < -45.0) return 0;
    if (z > 45.0) return 1;
    return 1.0 / (1 + exp(-z));
}

void sigmoid_layer(double const *weight, double const *in, int n, double *out, int units) {
    int u, k;
    for (u = 0; u < units; ++u) {
        double z = *weight++ * -1.0;
        for (k = 0; k < n; ++k) {
            z += *weight++ * in[k];
        }
        *out++ = squash(z);
    }
}
