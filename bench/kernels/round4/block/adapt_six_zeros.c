// Adapts the six zeros of an ADPCM predictor by sign agreement, shifts its delay line and returns the saturated prediction.
// check: band.type=int16_t band.len=13 band=-20000:20000 delta=-1234 sizes=6
#include <stdint.h>

typedef struct {
    int16_t tap[6];
    int16_t past[7];
} zero_section_t;

static inline int16_t clip16(int32_t v)
{
    if (v > INT16_MAX)
        return INT16_MAX;
    if (v < INT16_MIN)
        return INT16_MIN;
    return (int16_t) v;
}

static inline int16_t add_clipped(int16_t a, int16_t b)
{
    return clip16((int32_t) a + b);
}

int16_t adapt_six_zeros(zero_section_t *band, int16_t delta)
{
    int16_t step = delta ? 128 : 0;
    int16_t nudge, leaked, twice;
    int32_t guess = 0;
    int k;

    band->past[0] = delta;
    for (k = 5; k >= 0; k--) {
        nudge = ((band->past[k + 1] ^ delta) & 0x8000) ? -step : step;
        leaked = (int16_t) ((32640 * (int32_t) band->tap[k]) >> 15);
        band->tap[k] = add_clipped(leaked, nudge);
        twice = add_clipped(band->past[k], band->past[k]);
        guess += (twice * (int32_t) band->tap[k]) >> 15;
        band->past[k + 1] = band->past[k];
    }
    return clip16(guess);
}
