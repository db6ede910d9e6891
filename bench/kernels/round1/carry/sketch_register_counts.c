// Histogram of a sketch's byte registers, eight per trip, with a short cut for an all-zero word.
// check: regs.len=8*n regs=0:12 counts.len=64 sizes=128,2048
#include <stdint.h>
#include <string.h>

void sketch_register_counts(const uint8_t *regs, int n, int *counts) {
    const uint8_t *b = regs;
    int k;
    memset(counts, 0, 64 * sizeof(int));
    for (k = 0; k < n; k++) {
        uint64_t eight;
        memcpy(&eight, b, sizeof eight);
        if (eight == 0) {
            counts[0] += 8;
        } else {
            counts[b[0]]++;
            counts[b[1]]++;
            counts[b[2]]++;
            counts[b[3]]++;
            counts[b[4]]++;
            counts[b[5]]++;
            counts[b[6]]++;
            counts[b[7]]++;
        }
        b += 8;
    }
}
