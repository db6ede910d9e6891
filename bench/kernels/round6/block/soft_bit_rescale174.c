// Rescales the 174 soft bits of a codeword, in place, to a variance of 24.
// check: fp=reassoc len=174 soft=-40:40 scale=8
#include <math.h>

#define CODE_BITS 174

void soft_bit_rescale174(float *soft)
{
    float first = 0;
    float second = 0;
    for (int b = 0; b < CODE_BITS; ++b) {
        first += soft[b];
        second += soft[b] * soft[b];
    }
    float per_bit = 1.0f / CODE_BITS;
    float spread = (second - (first * first * per_bit)) * per_bit;

    float gain = sqrtf(24.0f / spread);
    for (int b = 0; b < CODE_BITS; ++b) {
        soft[b] *= gain;
    }
}
