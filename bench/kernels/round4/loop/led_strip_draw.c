// Estimates an LED strip's power draw from the totals of its red, green and blue bytes.
// check: strip.type=uint8_t strip.len=3*n strip=0:255 sizes=60,300,4096
#include <stdint.h>

typedef struct { uint8_t r, g, b; } Led;

static const uint8_t kRed = 80, kGreen = 55, kBlue = 75, kIdle = 5;

uint32_t led_strip_draw(const Led *strip, uint16_t n)
{
    const uint8_t *byte = (const uint8_t *)strip;
    uint32_t r = 0, g = 0, b = 0;
    uint16_t left = n;

    while (left) {
        r += *byte++;
        g += *byte++;
        b += *byte++;
        --left;
    }
    return ((r * kRed) >> 8) + ((g * kGreen) >> 8) + ((b * kBlue) >> 8) + kIdle * n;
}
