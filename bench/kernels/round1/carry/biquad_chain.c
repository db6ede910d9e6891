// A cascade of transposed biquads, each later stage working in place on the output.
// check: fp=reassoc stages=2 taps.len=10 taps=-0.45:0.45 memory.len=4 scale=4 sizes=32,256,4096
#include <stdint.h>

void biquad_chain(const float *taps, float *memory, uint32_t stages, const float *src, float *dst, uint32_t n) {
    const float *from = src;
    float *to = dst;
    float f0, f1, f2, r1, r2, x, y, z1, z2;
    uint32_t left;
    do {
        f0 = taps[0]; f1 = taps[1]; f2 = taps[2]; r1 = taps[3]; r2 = taps[4];
        taps += 5U;
        z1 = memory[0];
        z2 = memory[1];
        left = n;
        while (left > 0U) {
            x = *from++;
            y = f0 * x + z1;
            z1 = f1 * x + z2;
            z1 += r1 * y;
            z2 = f2 * x;
            z2 += r2 * y;
            *to++ = y;
            left--;
        }
        memory[0] = z1;
        memory[1] = z2;
        memory += 2U;
        from = dst;
        to = dst;
        stages--;
    } while (stages > 0U);
}
