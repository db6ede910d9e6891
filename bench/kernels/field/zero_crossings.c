// Signal processing: how often the sign changes.
// check:
#include <stdint.h>

unsigned zero_crossings(const int16_t *sample, unsigned n)
{
    unsigned crossings = 0;
    int16_t before = 0;
    for (unsigned i = 0; i < n; i++) {
        crossings += (sample[i] < 0) != (before < 0);
        before = sample[i];
    }
    return crossings;
}
