/* Valid code that GCC 12 miscompiles, unless the back end steers it clear. */
// OPTIONS: --fp=exact
// OPTIONS: --fp=reassoc --width=128 --accumulators=4
#include "expect.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

#define APART __attribute__((noipa))
#define MASK(c) ((uint64_t) - (int64_t)(c))

APART static int peek(const char *text, size_t left)
{
    char c = 0;
    memcpy(&c, text, left ? 1 : 0);
    return c;
}

APART static uint64_t covered(uint8_t flag)
{
    uint64_t off = MASK(!flag), high = MASK(off > 0x9000000000000000u);
    return MASK(off <= high);
}

static int visits;

APART static void visit(int value)
{
    visits += value != 0;
}

/* Both products fit in an int, but the step between them does not. */
APART static void scale_both_signs(void)
{
    for (int i = 0; i > -4; i -= 2) {
        int scaled = ~i * 2000000000;
        visit(scaled);
        if (scaled == 0)
            break;
    }
}

/* The count of steps fits in an int, but the distance does not. */
APART static unsigned count_steps(int rounds)
{
    unsigned steps = 0;
    int level = INT_MIN;
    for (int round = 0; round < rounds; round++)
        do {
            level += 4096;
            steps += 7;
        } while (level < 10000);
    return steps;
}

/* `at` never passes INT_MAX, as the loop leaves first. */
APART static float until_key(const float *y, const float *x, const float *z, int at, int n)
{
    float s = 0;
    for (int r = 0; r < 42; r++) {
        int i = 0;
        do {
            if (y[r * n + i] == x[r])
                return s;
            s = s + x[r * n + i] * x[r * n + i] - (z[at] != x[0]);
            at++;
        } while (++i < n);
    }
    return s;
}

/* Each row overwrites all but the first element of the row before. */
APART static void slide(long n, const float *restrict x, float *restrict w, long at,
                        const float *restrict z, long *restrict found, const float *restrict y)
{
    float key = x[0];
    for (long row = 0; row < n; row++, at++) {
        long last = -1;
        for (long i = 0; i < 12; i++) {
            w[at + i] = x[i] / 4;
            if (__builtin_fabsf(z[i]) < key) {
                last = i;
                break;
            }
        }
        if (__builtin_fabsf(z[row] - y[row]) < key)
            found[row] = last;
    }
}

/* Runs once though `n` is 0. It is exported, or its arguments would be known. */
void ramp(unsigned n, const float *y, float *v);
APART void ramp(unsigned n, const float *y, float *v)
{
    unsigned i = 0;
    do
        v[i] = i > 1 ? y[i] * v[i - 1] : 1;
    while (++i < n);
}

/* The sum over a row is left to GCC's block vectoriser. */
uint16_t bytes_set(const uint8_t *a, int64_t rows);
APART uint16_t bytes_set(const uint8_t *a, int64_t rows)
{
    uint16_t total = 0;
    for (int64_t row = 0; row < rows; row++) {
        uint16_t count = 0;
        for (int64_t i = 0; i < 8; i++)
            if (a[8 * row + i] != 0)
                count++;
        total += (int8_t)count;
    }
    return total;
}

int check(void)
{
    EXPECT(bytes_set((const uint8_t[]){5, 5, 0, 5, 5, 5, 0, 5}, 1) == 6);
    static float steps[2];
    ramp(0, NULL, steps);
    EXPECT(steps[0] == 1 && steps[1] == 0);
    static float x[12] = {-4, 8, 12}, w[16], z[12], y[3];
    slide(3, x, w, 1, z, NULL, y);
    EXPECT(w[1] == -1 && w[2] == -1 && w[3] == -1 && w[4] == 2);
    static const float ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    volatile int last = INT_MAX, n = 7;
    EXPECT(until_key(ones, ones, NULL, last, n) == 0);
    EXPECT(peek("x", 1) == 'x' && peek("x", 0) == 0);
    EXPECT(covered(0) == UINT64_MAX && covered(1) == UINT64_MAX);
    scale_both_signs();
    EXPECT(visits == 2);
    EXPECT(count_steps(3) == 7 * (524288 + 3 + 2));
    return 0;
}
