// First-order fixed-point low-pass of a radio envelope; memory holds the last input and the last output.
// check: in=0:16384 memory=0:16384 memory.len=2 sizes=8192,131072
#include <stdint.h>

#define POINT 15
#define FIXED(v) ((int)((v) * (1 << POINT)))

void envelope_low_pass(const uint16_t *in, int16_t *out, uint32_t n, int16_t *memory)
{
    /* Both are halved, so that the sum fits an int. */
    static const int keep = FIXED(0.854) >> 1;
    static const int admit = FIXED(0.073) >> 1;

    if (n < 1) {
        return;
    }
    out[0] = (keep * memory[1] + admit * (in[0] + memory[0])) >> (POINT - 1);
    for (unsigned long t = 1; t < n; t++) {
        out[t] = (keep * out[t - 1] + admit * (in[t] + in[t - 1])) >> (POINT - 1);
    }
    memory[0] = in[n - 1];
    memory[1] = out[n - 1];
}
