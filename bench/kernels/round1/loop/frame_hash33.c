// The times-33 hash of a plane's bytes, spelled as a shift and two additions.
// check: start=5381 sizes=64,1920,32768
#include <stdint.h>

uint32_t frame_hash33(const uint8_t *plane, int n, uint32_t start) {
    uint32_t h = start;
    int k;
    for (k = 0; k < n; ++k) {
        h += (h << 5) + plane[k];
    }
    return h;
}
