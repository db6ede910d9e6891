// Sums the down-shifted squared differences of two strided blocks, n wide, of 10-bit samples.
// check: src=0:1023 rec=0:1023 src.len=32*(n+32) rec.len=32*(n+8) rows=32 srcStep=n+32 recStep=n+8 shift=4 sizes=12,48,128
#include <stdint.h>

typedef int16_t Sample;
typedef uint64_t Cost;

uint64_t shifted_square_error(const int16_t *src, int srcStep, const int16_t *rec, int recStep, int n, int rows, uint32_t shift)
{
  Cost total = 0;
  int d;

  for (; rows != 0; rows--) {
    for (int x = 0; x < n; x++) {
      d = src[x] - rec[x];
      total += (Cost)((d * d) >> shift);
    }
    src += srcStep;
    rec += recStep;
  }
  return total;
}
