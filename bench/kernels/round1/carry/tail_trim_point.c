// Where to cut a read's weak tail: the peak of a backward running sum, which stops below zero.
// check: qual=35:58 bar=20 sizes=76,150,300
#include <stdint.h>

#define SHORTEST 35

int tail_trim_point(int bar, const uint8_t *qual, int n) {
    int run = 0, pos, peak = 0, cut = n;
    for (pos = n - 1; pos >= SHORTEST; --pos) {
        run += bar - (qual[pos] - 33);
        if (run < 0) break;
        if (run > peak) peak = run, cut = pos;
    }
    return cut;
}
