// A sum whose loop ends through a flag, with an 8-bit counter.
// check: sizes=31,127
#include <stdbool.h>
#include <stdint.h>

int flag_ends_loop(const int *v, int n)
{
    uint8_t want = n < 255 ? n : 255, seen = 0;
    int total = 0;
    bool stop = false;
    while (!stop) {
        if (seen < want)
            total += v[seen++];
        else
            stop = true;
    }
    return total;
}
