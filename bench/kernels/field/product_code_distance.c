// Vector search: one table look-up for each byte of a code.
// check: fp=reassoc table.len=256*n sizes=8,32,96
#include <stdint.h>

float product_code_distance(const float *table, const uint8_t *code, int n)
{
    float d = 0;
    for (int m = 0; m < n; m++) {
        d += table[code[m]];
        table += 256;
    }
    return d;
}
