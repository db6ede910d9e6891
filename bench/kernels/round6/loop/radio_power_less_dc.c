// Energy of a buffer of unsigned 8-bit radio samples, less that of their constant offset.
// check: raw=64:192 least=1 sizes=16384,262144
#include <math.h>
#include <stdint.h>

long radio_power_less_dc(const uint8_t *raw, int n)
{
    int at, v;
    long energy, drift;
    double offset, excess;

    energy = drift = 0L;
    for (at = 0; at < n; at++) {
        v = (int)raw[at] - 127;
        drift += (long)v;
        energy += (long)(v * v);
    }
    offset = (double)drift / (double)n;
    excess = drift * 2 * offset - offset * offset * n;
    return energy - (long)round(excess);
}
