// A fixed-point dot product that shifts each pair of products down before adding it.
// check: u=-8000:8000 v=-8000:8000 sizes=64,160,1024
#include <stdint.h>

#define PRODUCT(a, b) ((int32_t)(int16_t)(a) * (int32_t)(int16_t)(b))
#define MULADD(c, a, b) ((c) + PRODUCT(a, b))
#define DOWN(a, s) ((a) >> (s))

int32_t paired_shifted_dot(const int16_t *u, const int16_t *v, int n) {
    int32_t total = 0;
    n >>= 1;
    while (n--) {
        int32_t pair = 0;
        pair = MULADD(pair, *u++, *v++);
        pair = MULADD(pair, *u++, *v++);
        total = total + DOWN(pair, 6);
    }
    return total;
}
