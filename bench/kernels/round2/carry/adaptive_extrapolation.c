// Residuals of a linear extrapolation whose weight follows their sign, with the weights totalled.
// check: in=-32768:32767 st.type=int32_t st.len=5 st=1:2 sizes=256,4096
#include <stdint.h>

struct stage { int32_t weight, step, last[2], total; };
#define WEIGH(w, s) (((w) * (s) + 512) >> 10)
#define NUDGE(w, step, s, r) if ((s) && (r)) { int32_t flip = ((s) ^ (r)) >> 31; (w) = ((step) ^ flip) + ((w) - flip); }

void adaptive_extrapolation(int32_t *in, int32_t *out, uint32_t n, struct stage *st) {
    st->total = st->weight = 0;
    while (n--) {
        int32_t rest, guess;
        guess = 2 * st->last [0] - st->last [1];
        st->last [1] = st->last [0];
        st->last [0] = rest = in [0];
        rest -= WEIGH (st->weight, guess);
        NUDGE (st->weight, st->step, guess, rest);
        st->total += st->weight;
        out [0] = rest;
        in++;
        out++;
    }
}
