// Sums, over 16 texels, the distance from the green channel to the nearest of four levels between two 6-bit ends.
// check: tile.type=uint8_t tile.len=64 tile=0:255 hi6=52 lo6=9 sizes=16
#include <stdint.h>
#include <stdlib.h>

typedef struct { uint8_t b, g, r, a; } Texel;

static inline int lesser(int a, int b) { return a < b ? a : b; }
static inline int widen6(int v) { return (v << 2) | (v >> 4); }

int green_ramp_misfit(const Texel *tile, int hi6, int lo6)
{
    int level[4];
    level[0] = widen6(hi6);
    level[1] = widen6(lo6);
    level[2] = (level[0] * 2 + level[1]) / 3;
    level[3] = (level[0] + level[1] * 2) / 3;

    int misfit = 0;
    for (int t = 0; t < 16; t++) {
        const int g = tile[t].g;
        int gap = abs(g - level[0]);
        gap = lesser(gap, abs(g - level[1]));
        gap = lesser(gap, abs(g - level[2]));
        gap = lesser(gap, abs(g - level[3]));
        misfit += gap;
    }
    return misfit;
}
