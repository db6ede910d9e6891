// The sums of the normal equations that fit two RGB endpoints to the 16 texels of a block.
// check: fp=reassoc picks.len=16 picks=0:15 basis.type=float basis.len=64 basis=0:1 texels.type=uint8_t texels.len=64 sums.len=9 scale=255
#include <stdint.h>

typedef struct { uint8_t ch[4]; } rgba8;
typedef struct { float ch[4]; } quad;

void endpoint_normal_equations(const uint8_t *picks, const quad *basis, const rgba8 *texels, float *sums)
{
	float hh = 0.0f, hl = 0.0f, ll = 0.0f;
	float hi_r = 0.0f, all_r = 0.0f;
	float hi_g = 0.0f, all_g = 0.0f;
	float hi_b = 0.0f, all_b = 0.0f;
	for (uint32_t t = 0; t < 16; t++)
	{
		const uint32_t p = picks[t];
		hh += basis[p].ch[0];
		hl += basis[p].ch[1];
		ll += basis[p].ch[2];
		float mix = basis[p].ch[3];
		hi_r += mix * texels[t].ch[0]; all_r += texels[t].ch[0];
		hi_g += mix * texels[t].ch[1]; all_g += texels[t].ch[1];
		hi_b += mix * texels[t].ch[2]; all_b += texels[t].ch[2];
	}
	sums[0] = hh; sums[1] = hl; sums[2] = ll;
	sums[3] = hi_r; sums[4] = all_r - hi_r;
	sums[5] = hi_g; sums[6] = all_g - hi_g;
	sums[7] = hi_b; sums[8] = all_b - hi_b;
}
