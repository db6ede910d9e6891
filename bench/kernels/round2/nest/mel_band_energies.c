// Triangular filters of uneven width over a power spectrum, each summed in its output cell.
// check: fp=reassoc power.len=257 power=0:1 shape.len=512 shape=0:1 first_bin=0:220 first_tap=0:470 width=3:36 sizes=25,40
#include <stdint.h>

void mel_band_energies(double *power, float *shape, int16_t *first_bin, int16_t *first_tap, int16_t *width, double *band, int n) {
    int b;
    for (b = 0; b < n; b++) {
        int bin, tap, k;
        bin = first_bin[b];
        tap = first_tap[b];
        band[b] = 0;
        for (k = 0; k < width[b]; k++)
            band[b] += power[bin + k] * shape[tap + k];
    }
}
