/* Each kernel is written once, and compiled both plainly and with volatile accesses, which stay
 * scalar. The numbers are small and whole, so that the order of a float sum does not show. */
// OPTIONS: --fp=exact
// OPTIONS: --fp=fast
// OPTIONS: --fp=fast --width=128
// OPTIONS: --fp=exact --width=256
#include "../c/expect.h"

#include <stdint.h>
#include <stdlib.h>

enum { COUNT = 160, PITCH = 12 };

#define CHECK(name, In, Out, ...)                                                                  \
    __attribute__((noinline)) void name(const In *restrict x, Out *restrict y, long n)             \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }                                                                                              \
    static void name##_slowly(const volatile In *x, volatile Out *y, long n)                       \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }                                                                                              \
    static int name##_agrees(long n)                                                               \
    {                                                                                              \
        In x[COUNT];                                                                               \
        Out got[COUNT], wanted[COUNT];                                                             \
        for (volatile int i = 0; i < COUNT; i++) {                                                 \
            x[i] = (In)(i * i % 11 - 4);                                                           \
            got[i] = wanted[i] = 99;                                                               \
        }                                                                                          \
        name(x, got, n);                                                                           \
        name##_slowly(x, wanted, n);                                                               \
        for (volatile int i = 0; i < COUNT; i++)                                                   \
            if (got[i] != wanted[i])                                                               \
                return 0;                                                                          \
        return 1;                                                                                  \
    }

#define EACH(i, count) for (int i = 0; i < (count); i++)

/* The last row must not spill over the end. */
CHECK(product3x3, double, double, EACH(r, 3) EACH(c, 3) {
    double s = 0;
    EACH(k, 3) s += x[3 * r + k] * x[9 + 3 * k + c];
    y[3 * r + c] = s;
})

CHECK(abreast, float, float, float t[6] = {0}; EACH(k, 5) EACH(c, 6) t[c] += x[6 * k + c] * x[40 + k];
      y[0] = t[0] * t[5] - t[1]; y[7] = t[2] * t[3]; y[9] = t[4];)

CHECK(filled, uint8_t, uint8_t, int s = 0; EACH(i, 16) s += x[i];
      EACH(r, 4) EACH(c, 8) y[r * n + c] = (uint8_t)(s >> 4);)

CHECK(vertical, uint8_t, int, int s = 0; EACH(r, 8) EACH(c, 8) {
    int d = x[r * n + c] - 2 * x[r * n + n + c] + x[r * n + 2 * n + c];
    s += d * d;
} *y = s;)

CHECK(paired_taps, int16_t, int, EACH(c, 8) {
    int s = 64;
    EACH(k, 4) s += x[k * n + c] * x[100 + k];
    y[c] = s >> 1;
})

CHECK(two_stencils, uint8_t, int, int s = 0; EACH(r, 4) EACH(c, 8) {
    int at = 16 * r + c;
    s += abs(x[at] + 2 * x[at + 1] + x[at + 2] - x[at + 32]) +
         abs(x[at] + 2 * x[at + 16] + x[at + 32] - x[at + 2]);
} *y = s;)

/* Three lanes, with a delay line that is read after the loop. */
CHECK(delayed, float, float, float s[3] = {1, 2, 3}, t[3] = {0};
      for (long i = 0; i < n; i++) EACH(k, 3) {
          float now = x[3 * i + k] * x[50 + k] - t[k];
          t[k] = s[k];
          y[3 * i + k] = s[k] = now;
      } EACH(k, 3) y[100 + k] = s[k] * t[k];)

#define MIX(k) h##k = (h##k ^ x[8 * i + k]) * 16777619U, h##k = h##k << 13 | h##k >> 19;
CHECK(hashed, uint32_t, uint32_t,
      uint32_t h0 = 1, h1 = 2, h2 = 3, h3 = 4, h4 = 5, h5 = 6, h6 = 7, h7 = 8;
      for (long i = 0; i < n; i++){MIX(0) MIX(1) MIX(2) MIX(3) MIX(4) MIX(5) MIX(6) MIX(7)}
      *y = h0 + 3 * h1 + 5 * h2 + 7 * h3 + 9 * h4 + 11 * h5 + 13 * h6 + h7;)

/* What has been loaded before a branch is overwritten on one way through it. */
CHECK(overwritten, int, int, int t[8]; EACH(k, 8) t[k] = y[k] * x[k]; if (n & 1) {
    y[3] = 7;
    y[30] = 100 / (int)n;
} EACH(k, 8) y[16 + k] = t[k] + x[8 + k];)

/* Sums around an inner loop, which some iterations skip, and whose old values are used too. */
CHECK(weighed, float, float, float sums[8] = {1, 2}; for (long i = 0; i < n; i++) {
    y[16 + i] = sums[3];
    if (x[i] == 0)
        continue;
    float weight = 0;
    EACH(j, x[i + 1]) weight += x[j];
    EACH(k, 8) sums[k] += weight * x[8 * i + k];
} EACH(k, 8) y[k] = sums[k];)

/* The loop may leave before its update, or after it. */
CHECK(left_early, int, int, int sums[8] = {0}; for (long i = 0; i < n; i++) {
    int weight = 1;
    EACH(j, x[i]) weight = weight * 3 % 7;
    if (weight == 5)
        break;
    EACH(k, 8) sums[k] += weight * x[8 * i + k];
    if (sums[2] > 9)
        break;
} EACH(k, 8) y[k] = sums[k];)

CHECK(triangle, int, int, int carry = 0; EACH(c, 9) {
    EACH(t, c + 1) carry += x[t] * x[20 + c - t];
    y[c] = carry & 15;
    carry /= 16;
})

/* Rows of one picture or of two, which may overlap in any way. */
#define BLEND(to, from, pitch, other)                                                              \
    EACH(r, 4) EACH(c, 4) (to)[r * (pitch) + c] += (from)[r * (other) + c] * 3;

__attribute__((noinline)) void blend(int *to, const int *from, int pitch, int other)
{
    BLEND(to, from, pitch, other)
}

#define PART(x, y, from) EACH(c, 6) (x)[c] = (from)[c] * 3, (y)[c] = (from)[c] + 5;

__attribute__((noinline)) void part(int *x, int *y, const int *from)
{
    PART(x, y, from)
}

static int blend_agrees(int distance, int pitch, int other)
{
    int got[COUNT];
    volatile int wanted[COUNT];
    for (volatile int i = 0; i < COUNT; i++)
        got[i] = wanted[i] = i % 7;
    blend(got + COUNT / 2, got + COUNT / 2 + distance, pitch, other);
    part(got + COUNT / 2, got + COUNT / 2 + distance, got + COUNT / 2 + 3 * pitch);
    BLEND(wanted + COUNT / 2, wanted + COUNT / 2 + distance, pitch, other)
    PART(wanted + COUNT / 2, wanted + COUNT / 2 + distance, wanted + COUNT / 2 + 3 * pitch)
    for (volatile int i = 0; i < COUNT; i++)
        if (got[i] != wanted[i])
            return 0;
    return 1;
}

int check(void)
{
    for (volatile int distance = -40; distance <= 40; distance++)
        for (volatile int pitch = -5; pitch <= 5; pitch++)
            EXPECT(blend_agrees(distance, pitch, pitch) && blend_agrees(distance, pitch, -6) &&
                   blend_agrees(distance, 4, pitch));
    EXPECT(product3x3_agrees(0) && abreast_agrees(0) && two_stencils_agrees(0));
    EXPECT(filled_agrees(PITCH) && vertical_agrees(PITCH) && paired_taps_agrees(PITCH));
    for (volatile long n = 0; n < 9; n++)
        EXPECT(delayed_agrees(n) && hashed_agrees(n) && overwritten_agrees(n) &&
               weighed_agrees(n) && left_early_agrees(n) && triangle_agrees(n));
    return 0;
}
