// Converts camera pixels to RGB and counts each channel's levels. Bit-exact, as another rounding may pick another bin.
// check: camera=0:30000 camera.len=4*n rgb.len=4*n mix=-0.2:0.9 mix.len=12 census.len=3*8192 sizes=6000,200000
#include <string.h>

#define LEVELS 0x2000
#define WITHIN(v, lo, hi) ((v) < (lo) ? (lo) : (v) > (hi) ? (hi) : (v))
#define TO_16_BITS(v) WITHIN((int)(v), 0, 65535)

void developed_colour_census(const unsigned short *camera, unsigned short *rgb, int n, const float *mix, int *census)
{
    float tone[3];
    int px;

    memset(census, 0, sizeof(int) * LEVELS * 3);
    for (px = 0; px < n; px++, camera += 4, rgb += 4) {
        tone[0] = mix[0] * camera[0] + mix[1] * camera[1] + mix[2] * camera[2];
        tone[1] = mix[4] * camera[0] + mix[5] * camera[1] + mix[6] * camera[2];
        tone[2] = mix[8] * camera[0] + mix[9] * camera[1] + mix[10] * camera[2];
        rgb[0] = TO_16_BITS(tone[0]);
        rgb[1] = TO_16_BITS(tone[1]);
        rgb[2] = TO_16_BITS(tone[2]);
        census[0 * LEVELS + (rgb[0] >> 3)]++;
        census[1 * LEVELS + (rgb[1] >> 3)]++;
        census[2 * LEVELS + (rgb[2] >> 3)]++;
    }
}
