// SAD, squared error, sum and sum of squares of one 8x8 block against the previous frame.
// check: line=64 len=512 stats.len=4
#include <stdint.h>

#define MAGNITUDE(v) ((v) > 0 ? (v) : -(v))

void scene_stats8x8(const uint8_t *now, const uint8_t *before, int32_t line, int32_t *stats) {
    int32_t y, x;
    int32_t absErr, sqErr, level, sqLevel;
    absErr = sqErr = level = sqLevel = 0;
    for (y = 0; y < 8; y++) {
        for (x = 0; x < 8; x++) {
            int32_t gap = MAGNITUDE(now[x] - before[x]);
            absErr += gap;
            sqErr += gap * gap;
            level += now[x];
            sqLevel += now[x] * now[x];
        }
        now += line;
        before += line;
    }
    stats[0] = absErr;
    stats[1] = level;
    stats[2] = sqLevel;
    stats[3] = sqErr;
}
