// Peak level of one channel of interleaved 16-bit audio, compared as doubles.
// check: pcm.len=2*n channels=2 which=1 sizes=256,4800,48000
#include <stddef.h>

#define LARGER(a, b) (((a) > (b)) ? (a) : (b))

double channel_sample_peak(const short *pcm, size_t n, unsigned int channels, size_t which) {
    double peak = 0.0;
    size_t f;
    for (f = 0; f < n; ++f) {
        double level = (double)pcm[f * channels + which];
        if (LARGER(level, -level) > peak) {
            peak = LARGER(level, -level);
        }
    }
    peak /= 32768.0;
    return peak;
}
