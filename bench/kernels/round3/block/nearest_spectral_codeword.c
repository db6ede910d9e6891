// The nearest of 128 ten-element fixed-point codewords to a target vector.
// check: goal.len=10 goal=2000:16000 book.len=1280 book=2000:16000
#include <stdint.h>

#define ORDER 10
#define ENTRIES 128
#define CLAMP(v, top) ((v) > (top) ? (top) : (v) < -(top) - 1 ? -(top) - 1 : (v))
#define DIFF32(a, b) ((int32_t)(a) - (int32_t)(b))
#define MULADD(c, a, b) ((c) + (int32_t)(int16_t)(a) * (int32_t)(int16_t)(b))

int nearest_spectral_codeword(const int16_t goal[], const int16_t book[][ORDER])
{
	int e, k;
	int16_t winner = 0;
	int32_t least = INT32_MAX;

	for (e = 0; e < ENTRIES; e++) {
		int32_t dist = 0;
		for (k = 0; k < ORDER; k++) {
			int16_t gap = CLAMP(DIFF32(goal[k], book[e][k]), INT16_MAX);
			dist = MULADD(dist, gap, gap);
		}
		if (dist < least) {
			least = dist;
			winner = e;
		}
	}
	return winner;
}
