// Video: differences between neighbouring rows.
// check: len=15*64+16 stride=64
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

int vertical_activity16(const uint8_t *s, ptrdiff_t stride)
{
    int score = 0;
    for (int y = 1; y < 16; y++) {
        for (int x = 0; x < 16; x++)
            score += abs(s[x] - s[x + stride]);
        s += stride;
    }
    return score;
}
