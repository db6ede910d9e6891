// Absolute differences between a 16x16 block and the four reference blocks one pixel from a centre.
// check: cur=0:255 cur.len=256 plane=0:255 plane.len=19*96 cur_pitch=16 plane_pitch=96 cost.len=4
#include <stdint.h>
#include <string.h>

#define SIDE 16
#define MAGNITUDE(v) ((v) < 0 ? -(v) : (v))

void diamond_sad16(const uint8_t *plane, const uint8_t *cur, int32_t plane_pitch, int32_t cur_pitch, int32_t *cost)
{
    const uint8_t *centre = plane + 1 + plane_pitch;
    const uint8_t *west = centre - 1, *east = centre + 1;
    const uint8_t *north = centre - plane_pitch, *south = centre + plane_pitch;
    uint32_t plane_skip = plane_pitch - SIDE;
    uint32_t cur_skip = cur_pitch - SIDE;
    int32_t rows, cols;

    memset(cost, 0, 4 * sizeof *cost);
    for (rows = SIDE; rows > 0; rows--) {
        for (cols = SIDE; cols > 0; cols--) {
            int32_t pel = *cur++, gap;

            gap = pel - *west++;
            cost[0] += MAGNITUDE(gap);
            gap = pel - *east++;
            cost[1] += MAGNITUDE(gap);
            gap = pel - *north++;
            cost[2] += MAGNITUDE(gap);
            gap = pel - *south++;
            cost[3] += MAGNITUDE(gap);
        }
        west += plane_skip;
        east += plane_skip;
        north += plane_skip;
        south += plane_skip;
        cur += cur_skip;
    }
}
