// One output row of a box downsampler with run-time factors in both directions.
// check: across=4 down=2 pitch=4*n src.len=8*n sizes=40,480,1000
#include <stddef.h>

void box_shrink_row(const unsigned char *src, size_t pitch, unsigned char *dst, unsigned int n, int across, int down) {
    int cells = across * down, half = cells / 2, dx, dy;
    unsigned int col, left;
    const unsigned char *p;
    long total;
    for (col = 0, left = 0; col < n; col++, left += across) {
        total = 0;
        for (dy = 0; dy < down; dy++) {
            p = src + dy * pitch + left;
            for (dx = 0; dx < across; dx++) {
                total += (long)(*p++);
            }
        }
        *dst++ = (unsigned char)((total + half) / cells);
    }
}
