// Quantised inference: four outputs of a layer, with their biases.
// check: w.len=256 x.len=64 bias.len=4 out.len=4
#include <stdint.h>

void dense4x64_i8(const int8_t *w, const uint8_t *x, const int32_t *bias, int32_t *restrict out)
{
    for (int o = 0; o < 4; o++) {
        int32_t acc = bias[o];
        for (int i = 0; i < 64; i++)
            acc += w[64 * o + i] * x[i];
        out[o] = acc > 0 ? acc : 0;
    }
}
