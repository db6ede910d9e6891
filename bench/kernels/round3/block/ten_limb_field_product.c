// The product of two ten-limb numbers modulo 2^255 - 19.
// check: len=10 f=0:33554431 g=0:33554431
#include <stdint.h>

#define WIDE(a, b) ((uint64_t)(a) * (b))
static const uint32_t low25 = (1 << 25) - 1;
static const uint32_t low26 = (1 << 26) - 1;

void ten_limb_field_product(uint32_t h[10], const uint32_t f[10], const uint32_t g[10]) {
	const uint32_t f0 = f[0], f1 = f[1], f2 = f[2], f3 = f[3], f4 = f[4], f5 = f[5], f6 = f[6], f7 = f[7], f8 = f[8], f9 = f[9];
	const uint32_t g0 = g[0], g1 = g[1], g2 = g[2], g3 = g[3], g4 = g[4], g5 = g[5], g6 = g[6], g7 = g[7], g8 = g[8], g9 = g[9];
	const uint32_t d1 = f1 * 2, d3 = f3 * 2, d5 = f5 * 2, d7 = f7 * 2, d9 = f9 * 2;
	const uint32_t w1 = g1 * 19, w2 = g2 * 19, w3 = g3 * 19, w4 = g4 * 19, w5 = g5 * 19, w6 = g6 * 19, w7 = g7 * 19, w8 = g8 * 19, w9 = g9 * 19;

	uint64_t t0 = WIDE(f0, g0) + WIDE(d1, w9) + WIDE(f2, w8) + WIDE(d3, w7) + WIDE(f4, w6)
	            + WIDE(d5, w5) + WIDE(f6, w4) + WIDE(d7, w3) + WIDE(f8, w2) + WIDE(d9, w1);
	uint64_t t1 = WIDE(f0, g1) + WIDE(f1, g0) + WIDE(f2, w9) + WIDE(f3, w8) + WIDE(f4, w7)
	            + WIDE(f5, w6) + WIDE(f6, w5) + WIDE(f7, w4) + WIDE(f8, w3) + WIDE(f9, w2);
	uint64_t t2 = WIDE(f0, g2) + WIDE(d1, g1) + WIDE(f2, g0) + WIDE(d3, w9) + WIDE(f4, w8)
	            + WIDE(d5, w7) + WIDE(f6, w6) + WIDE(d7, w5) + WIDE(f8, w4) + WIDE(d9, w3);
	uint64_t t3 = WIDE(f0, g3) + WIDE(f1, g2) + WIDE(f2, g1) + WIDE(f3, g0) + WIDE(f4, w9)
	            + WIDE(f5, w8) + WIDE(f6, w7) + WIDE(f7, w6) + WIDE(f8, w5) + WIDE(f9, w4);
	uint64_t t4 = WIDE(f0, g4) + WIDE(d1, g3) + WIDE(f2, g2) + WIDE(d3, g1) + WIDE(f4, g0)
	            + WIDE(d5, w9) + WIDE(f6, w8) + WIDE(d7, w7) + WIDE(f8, w6) + WIDE(d9, w5);
	uint64_t t5 = WIDE(f0, g5) + WIDE(f1, g4) + WIDE(f2, g3) + WIDE(f3, g2) + WIDE(f4, g1)
	            + WIDE(f5, g0) + WIDE(f6, w9) + WIDE(f7, w8) + WIDE(f8, w7) + WIDE(f9, w6);
	uint64_t t6 = WIDE(f0, g6) + WIDE(d1, g5) + WIDE(f2, g4) + WIDE(d3, g3) + WIDE(f4, g2)
	            + WIDE(d5, g1) + WIDE(f6, g0) + WIDE(d7, w9) + WIDE(f8, w8) + WIDE(d9, w7);
	uint64_t t7 = WIDE(f0, g7) + WIDE(f1, g6) + WIDE(f2, g5) + WIDE(f3, g4) + WIDE(f4, g3)
	            + WIDE(f5, g2) + WIDE(f6, g1) + WIDE(f7, g0) + WIDE(f8, w9) + WIDE(f9, w8);
	uint64_t t8 = WIDE(f0, g8) + WIDE(d1, g7) + WIDE(f2, g6) + WIDE(d3, g5) + WIDE(f4, g4)
	            + WIDE(d5, g3) + WIDE(f6, g2) + WIDE(d7, g1) + WIDE(f8, g0) + WIDE(d9, w9);
	uint64_t t9 = WIDE(f0, g9) + WIDE(f1, g8) + WIDE(f2, g7) + WIDE(f3, g6) + WIDE(f4, g5)
	            + WIDE(f5, g4) + WIDE(f6, g3) + WIDE(f7, g2) + WIDE(f8, g1) + WIDE(f9, g0);

	t1 += t0 >> 26; t0 &= low26;
	t2 += t1 >> 25; t1 &= low25;
	t3 += t2 >> 26; t2 &= low26;
	t4 += t3 >> 25; t3 &= low25;
	t5 += t4 >> 26; t4 &= low26;
	t6 += t5 >> 25; t5 &= low25;
	t7 += t6 >> 26; t6 &= low26;
	t8 += t7 >> 25; t7 &= low25;
	t9 += t8 >> 26; t8 &= low26;
	t0 += WIDE((uint32_t)(t9 >> 25), 19); t9 &= low25;
	t1 += t0 >> 26; t0 &= low26;

	h[0] = (uint32_t)t0;
	h[1] = (uint32_t)t1;
	h[2] = (uint32_t)t2;
	h[3] = (uint32_t)t3;
	h[4] = (uint32_t)t4;
	h[5] = (uint32_t)t5;
	h[6] = (uint32_t)t6;
	h[7] = (uint32_t)t7;
	h[8] = (uint32_t)t8;
	h[9] = (uint32_t)t9;
}
