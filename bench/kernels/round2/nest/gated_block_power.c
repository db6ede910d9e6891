// Mean power of interleaved audio, one channel at a time, weighted by each channel's role.
// check: fp=reassoc least=1 channels=2 audio.len=2*n role.len=2 role=1:4 sizes=4800,19200
#include <stddef.h>

enum { SILENT, FRONT, CENTRE, SURROUND, DOUBLED };

double gated_block_power(double *audio, size_t n, unsigned int channels, int *role) {
    size_t f, ch;
    double power = 0.0;
    double own;
    for (ch = 0; ch < channels; ++ch) {
        if (role[ch] == SILENT) {
            continue;
        }
        own = 0.0;
        for (f = 0; f < n; ++f) {
            own += audio[f * channels + ch] * audio[f * channels + ch];
        }
        if (role[ch] == SURROUND) {
            own *= 1.41;
        } else if (role[ch] == DOUBLED) {
            own *= 2.0;
        }
        power += own;
    }
    return power / (double)n;
}
