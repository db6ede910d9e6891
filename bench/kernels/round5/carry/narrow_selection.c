// Keeps, in place and without branches, the selected rows that are not null and pass a comparison; returns how many.
// check: picked=0:4095 value.len=4096 value=0:255 absent.len=4096 absent=0:1 bound=100 sizes=256,1024,4096
#include <stdint.h>

static inline uint8_t passes(int row, const uint8_t *absent, const int32_t *value, int32_t bound)
{
    return !absent[row] && value[row] >= bound;
}

uint16_t narrow_selection(const int32_t *value, const uint8_t *absent, int32_t bound,
                          uint16_t *picked, uint16_t n)
{
    uint16_t kept = 0;
    for (uint16_t t = 0; t < n; ++t) {
        uint16_t row = picked[t];
        picked[kept] = row;
        kept += passes(row, absent, value, bound);
    }
    return kept;
}
