// Quantised inference: the scale of a block.
// check: len=32
#include <math.h>

float absmax32(const float *x)
{
    float amax = 0.0f;
    for (int j = 0; j < 32; j++) {
        const float v = fabsf(x[j]);
        amax = amax > v ? amax : v;
    }
    return amax / 127.0f;
}
