// Sample variance of Q15 values from a 32-bit sum and a 64-bit sum of squares.
// check: least=2 answer.len=1 src=-20000:20000 sizes=32,256,4096
#include <stdint.h>

void fixed_point_variance(const int16_t *src, uint32_t n, int16_t *answer) {
    uint32_t left = n;
    int32_t total = 0, meanSq, sqMean;
    int64_t squares = 0;
    int16_t v;
    while (left > 0U) {
        v = *src++;
        squares += (v * v);
        total += v;
        left--;
    }
    meanSq = (int32_t)(squares / (int64_t)(n - 1U));
    sqMean = (int32_t)((int64_t)total * total / (int64_t)(n * (n - 1U)));
    *answer = (meanSq - sqMean) >> 15U;
}
