// Computes one RGBA pixel of an 11x11 weighted blur, clamping coordinates to the image.
// check: fp=reassoc img.type=float img.len=4*64*32 img=0:255 taps.len=121 taps=0:0.02 out.type=float out.len=4 width=64 height=32 cx=20 cy=12 scale=5 sizes=121
typedef struct { float c[4]; } rgba_f;

enum { REACH = 5, SIDE = 2 * REACH + 1 };

static inline int pin(int v, int lo, int hi) { return v < lo ? lo : (v > hi ? hi : v); }

static inline const rgba_f *fetch(const rgba_f *img, int width, int height, int x, int y)
{
	return &img[pin(x, 0, width - 1) + pin(y, 0, height - 1) * width];
}

void blur_pixel_11x11(rgba_f *out, const rgba_f *img, const float *taps, int width, int height, int cx, int cy)
{
	rgba_f sum = { { 0.0f, 0.0f, 0.0f, 0.0f } };

	for (int dy = -REACH; dy <= REACH; dy++) {
		for (int dx = -REACH; dx <= REACH; dx++) {
			const rgba_f *px = fetch(img, width, height, cx + dx, cy + dy);
			float t = taps[(dx + REACH) + (dy + REACH) * SIDE];
			sum.c[0] += t * px->c[0];
			sum.c[1] += t * px->c[1];
			sum.c[2] += t * px->c[2];
			sum.c[3] += t * px->c[3];
		}
	}
	*out = sum;
}
