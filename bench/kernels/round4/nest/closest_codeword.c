// Finds which of 256 codewords of n floats lies nearest a vector, and returns the squared distance.
// check: vec=-1:1 book=-1:1 book.len=256*n label.len=1 sizes=2,4,10
#include <stdint.h>

typedef float real;

enum { WORDS = 256 };

static real squaredGap(const real* a, const real* b, int32_t dims) {
  real total = 0;
  for (int k = 0; k < dims; k++) {
    real step = a[k] - b[k];
    total += step * step;
  }
  return total;
}

float closest_codeword(const float* vec, const float* book, uint8_t* label, int32_t n) {
  const real* word = book;
  real best = squaredGap(vec, word, n);
  label[0] = 0;
  for (int w = 1; w < WORDS; w++) {
    word += n;
    real gap = squaredGap(vec, word, n);
    if (gap < best) {
      best = gap;
      label[0] = (uint8_t)w;
    }
  }
  return best;
}
