// Log density of 13 features under a diagonal Gaussian, the odd one first and then four at a time.
// check: fp=reassoc len=13 sharp=0.1:4 base=12.5 scale=16
#include <stdint.h>

#define WIDTH 13
#define TERM(k) gap[k] = frame[k] - centre[k]; square[k] = gap[k] * gap[k]; cost[k] = square[k] * sharp[k];
#define TAKE(k) score = score - cost[k];

float gaussian_score13(float *frame, float *centre, float *sharp, float base) {
    float gap[4], square[4], cost[4];
    float score = base;
    int32_t f;
    for (f = 0; f < WIDTH % 4; ++f) {
        gap[0] = *frame++ - *centre++;
        square[0] = gap[0] * gap[0];
        cost[0] = square[0] * *sharp;
        score = score - cost[0];
        ++sharp;
    }
    for (; f < WIDTH; f += 4) {
        TERM(0) TERM(1) TERM(2) TERM(3)
        TAKE(0) TAKE(1) TAKE(2) TAKE(3)
        sharp += 4;
        frame += 4;
        centre += 4;
    }
    return score;
}
