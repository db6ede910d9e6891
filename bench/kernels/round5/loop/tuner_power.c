// Power of a buffer of unsigned 8-bit radio samples, less the share of their DC offset.
// check: fp=reassoc raw=64:190 least=1 sizes=16384,262144
#include <math.h>
#include <stdint.h>

int64_t tuner_power(uint8_t *raw, int n)
{
    int64_t energy, level;
    double offset, excess;
    int t, v;

    energy = level = 0L;
    for (t = 0; t < n; t++) {
        v = (int)raw[t] - 127;
        level += (int64_t)v;
        energy += (int64_t)(v * v);
    }
    offset = (double)level / (double)n;
    excess = level * 2 * offset - offset * offset * n;
    return energy - (int64_t)round(excess);
}
