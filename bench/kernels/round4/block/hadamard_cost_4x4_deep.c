// Sums the absolute Hadamard coefficients of a 4x4 residual of 10-bit samples, counting the DC term at a quarter.
// check: src=0:1023 pred=0:1023 src.len=3*64+4 pred.len=3*16+4 srcStep=64 predStep=16 sizes=16
#include <stdint.h>
#include <stdlib.h>

typedef int16_t Sample;
typedef int32_t Coeff;
typedef uint64_t Cost;

uint64_t hadamard_cost_4x4_deep(const int16_t *src, const int16_t *pred, int srcStep, int predStep)
{
  Coeff r[16], s[16], t[16];
  Cost cost = 0;
  int i;

  for (i = 0; i < 4; i++) {
    const Sample *a = src + i * srcStep, *b = pred + i * predStep;
    r[4 * i + 0] = a[0] - b[0];
    r[4 * i + 1] = a[1] - b[1];
    r[4 * i + 2] = a[2] - b[2];
    r[4 * i + 3] = a[3] - b[3];
  }

  s[0] = r[0] + r[4];   s[4] = r[0] - r[4];   s[8] = r[8] + r[12];    s[12] = r[8] - r[12];
  s[1] = r[1] + r[5];   s[5] = r[1] - r[5];   s[9] = r[9] + r[13];    s[13] = r[9] - r[13];
  s[2] = r[2] + r[6];   s[6] = r[2] - r[6];   s[10] = r[10] + r[14];  s[14] = r[10] - r[14];
  s[3] = r[3] + r[7];   s[7] = r[3] - r[7];   s[11] = r[11] + r[15];  s[15] = r[11] - r[15];

  t[0] = s[0] + s[8];   t[4] = s[4] + s[12];  t[8] = s[0] - s[8];     t[12] = s[4] - s[12];
  t[1] = s[1] + s[9];   t[5] = s[5] + s[13];  t[9] = s[1] - s[9];     t[13] = s[5] - s[13];
  t[2] = s[2] + s[10];  t[6] = s[6] + s[14];  t[10] = s[2] - s[10];   t[14] = s[6] - s[14];
  t[3] = s[3] + s[11];  t[7] = s[7] + s[15];  t[11] = s[3] - s[11];   t[15] = s[7] - s[15];

  s[0] = t[0] + t[1];     s[1] = t[0] - t[1];     s[2] = t[2] + t[3];     s[3] = t[2] - t[3];
  s[4] = t[4] + t[5];     s[5] = t[4] - t[5];     s[6] = t[6] + t[7];     s[7] = t[6] - t[7];
  s[8] = t[8] + t[9];     s[9] = t[8] - t[9];     s[10] = t[10] + t[11];  s[11] = t[10] - t[11];
  s[12] = t[12] + t[13];  s[13] = t[12] - t[13];  s[14] = t[14] + t[15];  s[15] = t[14] - t[15];

  t[0] = s[0] + s[2];     t[1] = s[1] + s[3];     t[2] = s[0] - s[2];     t[3] = s[1] - s[3];
  t[4] = s[4] + s[6];     t[5] = s[5] + s[7];     t[6] = s[4] - s[6];     t[7] = s[5] - s[7];
  t[8] = s[8] + s[10];    t[9] = s[9] + s[11];    t[10] = s[8] - s[10];   t[11] = s[9] - s[11];
  t[12] = s[12] + s[14];  t[13] = s[13] + s[15];  t[14] = s[12] - s[14];  t[15] = s[13] - s[15];

  for (i = 0; i < 16; ++i)
    cost += abs(t[i]);

  const int dc = abs(t[0]);
  cost = cost - dc + (dc >> 2);
  return (cost + 1) >> 1;
}
