// Forty saturated outputs of an 11-tap filter with literal taps, two of which are zero.
// check: in.len=50 out.len=40
#include <stdint.h>

#define TAP(at, weight) (in[t + at] * (int32_t)weight)

void residual_lowpass40(int16_t *in, int16_t *out) {
    register int32_t acc;
    register int t;
    for (t = 0; t <= 39; t++) {
        acc = 4096;
        acc += TAP(0, -140) + TAP(1, -366) + TAP(3, 2071) + TAP(4, 5723) + TAP(5, 8192) +
               TAP(6, 5723) + TAP(7, 2071) + TAP(9, -366) + TAP(10, -140);
        acc = acc >> 13;
        out[t] = (acc < -32768 ? -32768 : (acc > 32767 ? 32767 : acc));
    }
}
