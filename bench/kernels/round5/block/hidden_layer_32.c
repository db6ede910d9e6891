// The 32-to-32 layer of a chess evaluation network: int8 weights times clipped activations, plus biases.
// check: len=32 act=0:127 w.len=1024 w=-127:127 bias=-8000:8000
#include <stdint.h>

static inline void dense(int8_t *act, int32_t *pre, unsigned fan_in, unsigned fan_out,
                         int32_t *bias, int8_t *w)
{
    for (unsigned o = 0; o < fan_out; o++) {
        unsigned row = o * fan_in;
        int32_t acc = bias[o];
        for (unsigned t = 0; t < fan_in; t++)
            acc += w[row + t] * act[t];
        pre[o] = acc;
    }
}

void hidden_layer_32(int8_t *act, int32_t *pre, int32_t *bias, int8_t *w)
{
    dense(act, pre, 32, 32, bias, w);
}
