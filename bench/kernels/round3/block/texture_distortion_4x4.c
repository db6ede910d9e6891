// How much the weighted Hadamard magnitudes of two 4x4 blocks differ.
// check: src.len=128 rec.len=128 weight.len=16 weight=2:38
#include <stdint.h>
#include <stdlib.h>

#define PITCH 32

static int Texture(const uint8_t* px, const uint16_t* weight) {
  int rows[16];
  int total = 0;
  int k;
  for (k = 0; k < 4; ++k, px += PITCH) {
    const int se = px[0] + px[2], so = px[1] + px[3];
    const int de = px[0] - px[2], dd = px[1] - px[3];
    rows[4 * k + 0] = se + so;
    rows[4 * k + 1] = de + dd;
    rows[4 * k + 2] = de - dd;
    rows[4 * k + 3] = se - so;
  }
  for (k = 0; k < 4; ++k, ++weight) {
    const int se = rows[k] + rows[k + 8], so = rows[k + 4] + rows[k + 12];
    const int de = rows[k] - rows[k + 8], dd = rows[k + 4] - rows[k + 12];
    total += weight[0] * abs(se + so);
    total += weight[4] * abs(de + dd);
    total += weight[8] * abs(de - dd);
    total += weight[12] * abs(se - so);
  }
  return total;
}

int texture_distortion_4x4(const uint8_t* const src, const uint8_t* const rec, const uint16_t* const weight) {
  const int before = Texture(src, weight);
  const int after = Texture(rec, weight);
  return abs(after - before) >> 5;
}
