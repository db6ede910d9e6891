// Resamples with four running sums over an oversampled filter table, blended by a cubic.
// check: fp=reassoc scale=4 taps=64 over=8 num=13 den=147 in.len=2*n+64 table.len=528 sizes=16,160,960
#include <stdint.h>

static void cubic_weights(float f, float w[4]) {
    w[0] = (f * f * f - f) * 0.16667f;
    w[1] = f + 0.5f * f * f - 0.5f * f * f * f;
    w[3] = 0.5f * f * f - 0.33333f * f - 0.16667f * f * f * f;
    w[2] = 1. - w[0] - w[1] - w[3];
}

int oversampled_resample(const float *in, const float *table, float *out, int n, int taps, uint32_t over, uint32_t num, uint32_t den) {
    int made = 0, at = 0;
    uint32_t phase = 0;
    while (made < n) {
        const float *window = &in[at];
        const int shift = phase * over / den;
        const float f = ((float)((phase * over) % den)) / den;
        float w[4];
        float part[4] = {0, 0, 0, 0};
        int t;
        for (t = 0; t < taps; t++) {
            const float x = window[t];
            part[0] += x * table[4 + (t + 1) * over - shift - 2];
            part[1] += x * table[4 + (t + 1) * over - shift - 1];
            part[2] += x * table[4 + (t + 1) * over - shift];
            part[3] += x * table[4 + (t + 1) * over - shift + 1];
        }
        cubic_weights(f, w);
        out[made++] = w[0] * part[0] + w[1] * part[1] + w[2] * part[2] + w[3] * part[3];
        at += 1;
        phase += num;
        if (phase >= den) {
            phase -= den;
            at++;
        }
    }
    return at;
}
