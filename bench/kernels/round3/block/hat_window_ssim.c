// The structural similarity of two 7x7 pixel windows under a hat-shaped weight.
// check: a.len=6*64+7 b.len=6*64+7 pitch_a=64 pitch_b=64
#include <stdint.h>

#define RADIUS 3
typedef struct { uint32_t a, b, aa, ab, bb; } Moments;
static const uint32_t kHat[2 * RADIUS + 1] = { 1, 2, 3, 4, 3, 2, 1 };

static inline double Similarity(const Moments* const m, uint32_t total) {
  const uint32_t sq = total * total;
  const uint32_t k1 = 20 * sq, k2 = 60 * sq, dark = 64 * sq;
  const uint64_t ma2 = (uint64_t)m->a * m->a;
  const uint64_t mb2 = (uint64_t)m->b * m->b;
  if (ma2 + mb2 < dark) return 1.;
  const int64_t mab = (int64_t)m->a * m->b;
  const int64_t cov = (int64_t)m->ab * total - mab;
  const uint64_t var_a = (uint64_t)m->aa * total - ma2;
  const uint64_t var_b = (uint64_t)m->bb * total - mb2;
  const uint64_t top = (2 * mab + k1) * ((2 * (uint64_t)(cov > 0 ? cov : 0) + k2) >> 8);
  const uint64_t bottom = (ma2 + mb2 + k1) * ((var_a + var_b + k2) >> 8);
  return (double)top / bottom;
}

double hat_window_ssim(const uint8_t* a, int pitch_a, const uint8_t* b, int pitch_b) {
  Moments m = { 0, 0, 0, 0, 0 };
  int row, col;
  for (row = 0; row <= 2 * RADIUS; ++row, a += pitch_a, b += pitch_b) {
    for (col = 0; col <= 2 * RADIUS; ++col) {
      const uint32_t k = kHat[col] * kHat[row];
      const uint32_t pa = a[col];
      const uint32_t pb = b[col];
      m.a += k * pa;
      m.b += k * pb;
      m.aa += k * pa * pa;
      m.ab += k * pa * pb;
      m.bb += k * pb * pb;
    }
  }
  return Similarity(&m, 256);
}
