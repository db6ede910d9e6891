// A check value over decoded samples: three times the last value plus the sample.
// check: samples=-32768:32767 sizes=256,4096,22050
#include <stdint.h>

uint32_t triple_and_add_check(int32_t *samples, uint32_t n) {
    uint32_t check = 0xffffffff;
    int32_t *at, *stop = samples + n;
    for (at = samples; at < stop; ++at)
        check = check * 3 + at [0];
    return check;
}
