// Video: the sum of each channel of RGB pixels.
// check: rgb.len=3*n sum.len=3
#include <stddef.h>
#include <stdint.h>

void mean_colour(const uint8_t *rgb, size_t n, uint32_t *sum)
{
    uint32_t r = 0, g = 0, b = 0;
    for (; n; n--, rgb += 3) {
        r += rgb[0];
        g += rgb[1];
        b += rgb[2];
    }
    sum[0] = r;
    sum[1] = g;
    sum[2] = b;
}
