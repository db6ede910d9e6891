// Structural similarity of two 8x8 blocks from five 64-bit sums.
// check: len=512 pitch_p=64 pitch_q=64
#include <float.h>
#include <stdint.h>

double similarity8x8_wide(const uint8_t *p, int pitch_p, const uint8_t *q, int pitch_q) {
    int64_t sp = 0, sq = 0, spp = 0, sqq = 0, spq = 0;
    int row;
    for (row = 0; row < 8; ++row) {
        int col;
        for (col = 0; col < 8; ++col) {
            sp += p[col];
            sq += q[col];
            spp += p[col] * p[col];
            sqq += q[col] * q[col];
            spq += p[col] * q[col];
        }
        p += pitch_p;
        q += pitch_q;
    }
    const int64_t area = 64, k1 = 26634, k2 = 239708;
    const int64_t cross = sp * sq, pp = sp * sp, qq = sq * sq;
    const int64_t above = (2 * cross + k1) * (2 * area * spq - 2 * cross + k2);
    const int64_t below = (pp + qq + k1) * (area * spp - pp + area * sqq - qq + k2);
    if (below == 0)
        return DBL_MAX;
    return (double)above / (double)below;
}
