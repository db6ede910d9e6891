// Stores one table plus a multiple of another, and returns where the result is least.
// check: factor=-2.0 sizes=64,256,4096
#include <stddef.h>

int blend_and_locate_min(size_t n, const float *base, float factor, const float *extra, float *mix) {
    float least = 1e20;
    int where = -1;
    for (size_t k = 0; k < n; k++) {
        mix[k] = base[k] + factor * extra[k];
        if (mix[k] < least) {
            least = mix[k];
            where = k;
        }
    }
    return where;
}
