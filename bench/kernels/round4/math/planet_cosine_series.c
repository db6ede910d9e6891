// Sums a planetary series of cosine terms, each with its amplitude, phase and rate, at one time.
// check: fp=reassoc waves.type=double waves.len=3*n waves=0:6.28 when=0.75 scale=7 sizes=20,200,1400
#include <math.h>

typedef struct
{
    double size;
    double offset;
    double rate;
}
wave_t;

double planet_cosine_series(const wave_t *waves, int n, double when)
{
    double total = 0.0;
    int w;

    for (w = 0; w < n; ++w)
    {
        const wave_t *wave = &waves[w];
        total += wave->size * cos(wave->offset + (when * wave->rate));
    }
    return total;
}
