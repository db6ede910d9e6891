// Quantised inference: structs of a scale and packed weights.
// check: fp=reassoc scale=3000 w.type=uint8_t w.len=20*n w=0:60 x.len=32*n sizes=8,128,1000
#include <stdint.h>

typedef struct {
    float scale;
    uint8_t nibbles[16];
} block;

float q4_block_dot(const block *w, const int8_t *x, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        int inner = 0;
        for (int j = 0; j < 16; j++) {
            inner += ((w[i].nibbles[j] & 0x0f) - 8) * x[32 * i + j];
            inner += ((w[i].nibbles[j] >> 4) - 8) * x[32 * i + j + 16];
        }
        sum += inner * w[i].scale;
    }
    return sum;
}
