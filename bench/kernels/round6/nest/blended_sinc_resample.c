// Resamples audio with a sinc filter whose taps are interpolated in both bandwidth and phase.
// check: fp=reassoc bank=-0.25:0.25 bank.len=16*4*24 in=-1:1 in.len=n+26 taps=24 narrow=0.3 phase=1000 advance=3763 sizes=64,1024,2048
#define UNIT_BITS 12
#define UNIT_MASK ((1 << UNIT_BITS) - 1)
#define FINE_BITS (UNIT_BITS - 4)

void blended_sinc_resample(const float *bank, int taps, float narrow, const float *restrict in, int phase, int advance,
                           float *restrict out, int n)
{
    const float *base, *by_width, *by_phase, *by_both;
    float fine, acc;
    int coarse, o, t;

    for (o = 0; o < n; o++) {
        coarse = phase >> FINE_BITS;
        fine = (phase & ((1 << FINE_BITS) - 1)) * (1.0f / (1 << FINE_BITS));

        base = bank + taps * coarse * 4;
        by_width = base + taps;
        by_phase = by_width + taps;
        by_both = by_phase + taps;

        acc = 0.0f;
        for (t = 0; t < taps; t++)
            acc += (base[t] + narrow * by_width[t] + fine * (by_phase[t] + narrow * by_both[t])) * in[t];
        out[o] = acc;

        phase += advance;
        in += phase >> UNIT_BITS;
        phase &= UNIT_MASK;
    }
}
