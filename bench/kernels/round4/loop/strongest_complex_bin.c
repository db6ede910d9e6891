// Writes the index of the first complex sample of greatest power.
// check: bins.type=float bins.len=2*n bins=-1:1 where.len=1 sizes=256,4096,32768
#include <stdint.h>

typedef struct { float re, im; } cf32;

#define RE(z) ((z).re)
#define IM(z) ((z).im)

void strongest_complex_bin(uint32_t *where, cf32 *bins, uint32_t n)
{
  const uint32_t bytes = n * 8;
  float top = 0.0, power;
  uint32_t at = 0;

  for (uint32_t k = 0; k < bytes >> 3; ++k) {
    power = RE(bins[k]) * RE(bins[k]) + IM(bins[k]) * IM(bins[k]);
    at = power > top ? k : at;
    top = power > top ? power : top;
  }
  where[0] = at;
}
