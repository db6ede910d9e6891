// The lag at which 40 samples best match the past, all 40 products written out by a macro.
// check: now.len=40 now=-512:511 past.len=n+40 best.len=1 sizes=81
#include <stdint.h>

#define AT(k) (int32_t)now[k] * end[k - lag]
#define FIVE(k) match += AT(k); match += AT(k + 1); match += AT(k + 2); match += AT(k + 3); match += AT(k + 4)

int32_t long_term_lag(int16_t *now, int16_t *past, int n, int16_t *best) {
    int16_t *end = past + n + 40;
    register int lag;
    int16_t chosen = 40;
    int32_t top = 0;
    for (lag = 40; lag < 40 + n; lag++) {
        register int32_t match = 0;
        FIVE(0); FIVE(5); FIVE(10); FIVE(15);
        FIVE(20); FIVE(25); FIVE(30); FIVE(35);
        if (match > top) {
            chosen = lag;
            top = match;
        }
    }
    *best = chosen;
    return top;
}
