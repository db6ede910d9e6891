// Each of 16 texels' closest colour among eight in luma-chroma space, and the total error.
// check: ramp.type=uint8_t ramp.len=32 texels.type=uint8_t texels.len=64 importance.len=4 importance=16:512 picks.len=16
#include <stdint.h>

typedef struct { uint8_t ch[4]; } rgba8;

static inline uint64_t seen_distance(const rgba8 *p, const rgba8 *q, const uint32_t importance[4])
{
	const int yp = p->ch[0] * 109 + p->ch[1] * 366 + p->ch[2] * 37;
	const int yq = q->ch[0] * 109 + q->ch[1] * 366 + q->ch[2] * 37;
	const int vp = ((int)p->ch[0] << 9) - yp, vq = ((int)q->ch[0] << 9) - yq;
	const int up = ((int)p->ch[2] << 9) - yp, uq = ((int)q->ch[2] << 9) - yq;
	const int dy = (yp - yq) >> 8, dv = (vp - vq) >> 8, du = (up - uq) >> 8;
	return importance[0] * (uint32_t)(dy * dy) + importance[1] * (uint32_t)(dv * dv) + importance[2] * (uint32_t)(du * du);
}

uint64_t perceptual_palette_fit(const rgba8 *ramp, const rgba8 *texels, const uint32_t *importance, uint8_t *picks)
{
	uint64_t sum = 0;
	for (uint32_t t = 0; t < 16; t++)
	{
		uint64_t lowest = UINT64_MAX;
		uint32_t pick = 0;
		for (uint32_t c = 0; c < 8; c++)
		{
			uint64_t d = seen_distance(&ramp[c], &texels[t], importance);
			if (d < lowest)
			{
				lowest = d;
				pick = c;
			}
		}
		sum += lowest;
		picks[t] = (uint8_t)pick;
	}
	return sum;
}
