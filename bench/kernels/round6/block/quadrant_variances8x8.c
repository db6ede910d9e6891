// Squared deviations of two 8x8 blocks from their means, for the whole block and for each 4x4 quadrant.
// check: fp=reassoc scale=16384 len=512 ref=16:235 test=16:235 ref_pitch=64 test_pitch=64 bits=8 spread.len=10
#include <stdint.h>

void quadrant_variances8x8(const unsigned char *ref, int ref_pitch, const unsigned char *test, int test_pitch, int bits,
                           float *spread)
{
    int32_t a[8 * 8], b[8 * 8];
    float a_mid[4], b_mid[4], a_dev[4], b_dev[4];
    float a_mid_all = 0, b_mid_all = 0, a_dev_all = 0, b_dev_all = 0;
    int r, c;

    for (r = 0; r < 4; r++)
        a_mid[r] = b_mid[r] = a_dev[r] = b_dev[r] = 0;
    for (r = 0; r < 8; r++) {
        for (c = 0; c < 8; c++) {
            int quad = ((r & 4) >> 2) + ((c & 4) >> 1);
            if (bits > 8) {
                a[r * 8 + c] = ref[r * ref_pitch + c * 2] + (ref[r * ref_pitch + c * 2 + 1] << 8);
                b[r * 8 + c] = test[r * test_pitch + c * 2] + (test[r * test_pitch + c * 2 + 1] << 8);
            } else {
                a[r * 8 + c] = ref[r * ref_pitch + c];
                b[r * 8 + c] = test[r * test_pitch + c];
            }
            a_mid_all += a[r * 8 + c];
            b_mid_all += b[r * 8 + c];
            a_mid[quad] += a[r * 8 + c];
            b_mid[quad] += b[r * 8 + c];
        }
    }
    a_mid_all /= 64.f;
    b_mid_all /= 64.f;
    for (r = 0; r < 4; r++) {
        a_mid[r] /= 16.f;
        b_mid[r] /= 16.f;
    }
    for (r = 0; r < 8; r++) {
        for (c = 0; c < 8; c++) {
            int quad = ((r & 4) >> 2) + ((c & 4) >> 1);
            a_dev_all += (a[r * 8 + c] - a_mid_all) * (a[r * 8 + c] - a_mid_all);
            b_dev_all += (b[r * 8 + c] - b_mid_all) * (b[r * 8 + c] - b_mid_all);
            a_dev[quad] += (a[r * 8 + c] - a_mid[quad]) * (a[r * 8 + c] - a_mid[quad]);
            b_dev[quad] += (b[r * 8 + c] - b_mid[quad]) * (b[r * 8 + c] - b_mid[quad]);
        }
    }
    spread[0] = a_dev_all * (64 / 63.f);
    spread[1] = b_dev_all * (64 / 63.f);
    for (r = 0; r < 4; r++) {
        spread[2 + r] = a_dev[r] * (16 / 15.f);
        spread[6 + r] = b_dev[r] * (16 / 15.f);
    }
}
