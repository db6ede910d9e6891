// The best of 32 second-stage codewords for the lower five coefficients under a weighted error.
// check: len=10 goal=2000:12000 coarse=2000:12000 book.len=320 book=-2500:2500 gain=7000:18000 weight=2048:8192
#include <stdint.h>

#define ORDER 10
#define ENTRIES 32
#define CLAMP(v, top) ((v) > (top) ? (top) : (v) < -(top) - 1 ? -(top) - 1 : (v))
#define DIFF32(a, b) ((int32_t)(a) - (int32_t)(b))
#define MUL(a, b) ((int32_t)(int16_t)(a) * (int32_t)(int16_t)(b))
#define MULQ(a, b, q) (MUL(a, b) >> (q))
#define MULADD(c, a, b) ((c) + MUL(a, b))

int weighted_split_codeword(const int16_t goal[], const int16_t coarse[], const int16_t book[][ORDER],
	const int16_t gain[], const int16_t weight[])
{
	int e, k;
	int16_t winner = 0;
	int32_t least = INT32_MAX;

	for (e = 0; e < ENTRIES; e++) {
		int32_t dist = 0;
		for (k = 0; k < ORDER / 2; k++) {
			int16_t gap = CLAMP(MULQ(DIFF32(DIFF32(goal[k], coarse[k]), book[e][k]), gain[k], 15), INT16_MAX);
			dist = MULADD(dist, gap, MULQ(gap, weight[k], 11));
		}
		if (dist < least) {
			least = dist;
			winner = e;
		}
	}
	return winner;
}
