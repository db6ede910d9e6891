// Packs the colours of the mostly opaque texels into float triples and returns how many there are.
// check: tile.type=uint8_t tile.len=4*n tile=0:255 kept.type=float kept.len=3*n sizes=16
#include <stdint.h>

typedef struct { uint8_t b, g, r, a; } Texel;
typedef struct { float x, y, z; } Float3;

static inline Float3 float3(float x, float y, float z)
{
	Float3 v = { x, y, z };
	return v;
}

unsigned keep_opaque_texels(const Texel *tile, Float3 *kept, int n)
{
	int used = 0;
	for (int t = 0; t < n; t++) {
		const Texel px = tile[t];
		if (px.a > 127) {
			kept[used++] = float3(px.r, px.g, px.b);
		}
	}
	return used;
}
