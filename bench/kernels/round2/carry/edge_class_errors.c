// Sums and counts reconstruction errors in five classes, by how each pixel compares with two neighbours.
// check: len=n*n stats.len=10 dx=1 dy=1 sizes=32,64
#include <stdint.h>
#include <string.h>

#define TREND(v) (((v) > 0) - ((v) < 0))

static int shape_of(uint8_t before, uint8_t after, uint8_t here) {
    static const int order[] = {1, 2, 0, 3, 4};
    return order[2 + TREND((int)here - (int)before) + TREND((int)here - (int)after)];
}

void edge_class_errors(const uint8_t *source, const uint8_t *decoded, int n, int dx, int dy, int stats[2][5]) {
    int r, c;
    memset(stats, 0, 2 * sizeof(stats[0]));
    for (r = 1; r < n - 1; ++r) {
        for (c = 1; c < n - 1; ++c) {
            const uint8_t *p = &decoded[r * n + c];
            uint8_t before = p[-dy * n - dx];
            uint8_t here = p[0];
            uint8_t after = p[dy * n + dx];
            int shape = shape_of(before, after, here);
            stats[0][shape] += source[r * n + c] - here;
            stats[1][shape] += 1;
        }
    }
}
