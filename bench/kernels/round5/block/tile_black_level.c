// Black level of an 8x8 tile from its sum, minimum and maximum; the extremes are
// tracked only until the tile is known to have contrast.
// check: len=8*640 luma=110:135 pitch=640
#include <stdint.h>

enum { TILE = 8, FLAT = 24 };

int tile_black_level(const uint8_t *luma, int pitch)
{
    int total = 0;
    uint8_t dark = 0xFF;
    uint8_t light = 0;
    for (int r = 0, at = 0; r < TILE; r++, at += pitch) {
        for (int c = 0; c < TILE; c++) {
            uint8_t v = luma[at + c];
            total += v;
            dark = dark < v ? dark : v;
            light = light > v ? light : v;
        }
        if (light - dark > FLAT) {
            for (r++, at += pitch; r < TILE; r++, at += pitch) {
                for (int c = 0; c < TILE; c++)
                    total += luma[at + c];
            }
        }
    }
    int level = total / (TILE * TILE);
    if (light - dark <= FLAT)
        level = dark / 2;
    return level;
}
