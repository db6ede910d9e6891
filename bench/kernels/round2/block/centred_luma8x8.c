// Subsamples 16x16 luma to 8x8, then takes the block's rounded mean off every value.
// check: out.len=64 luma.len=976 pitch=64
#include <stddef.h>
#include <stdint.h>

static void shrink_and_centre(int16_t *out, const uint8_t *luma, const ptrdiff_t pitch,
                              const int w, const int h, const int log_area) {
    int r, c;
    int16_t *const first = out;
    for (r = 0; r < h; r++) {
        for (c = 0; c < w; c++) {
            int quad = luma[2 * r * pitch + c * 2];
            quad += luma[2 * r * pitch + c * 2 + 1];
            quad += luma[(2 * r + 1) * pitch + c * 2];
            quad += luma[(2 * r + 1) * pitch + c * 2 + 1];
            out[c] = quad << 1;
        }
        out += w;
    }
    int mean = (1 << log_area) >> 1;
    for (out = first, r = 0; r < h; r++) {
        for (c = 0; c < w; c++)
            mean += out[c];
        out += w;
    }
    mean >>= log_area;
    for (out = first, r = 0; r < h; r++) {
        for (c = 0; c < w; c++)
            out[c] -= mean;
        out += w;
    }
}

void centred_luma8x8(int16_t *out, const uint8_t *const luma, const ptrdiff_t pitch) {
    shrink_and_centre(out, luma, pitch, 8, 8, 6);
}
