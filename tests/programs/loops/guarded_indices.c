/* The lanes that a condition leaves out have indices far outside the table, or there is none. */
// OPTIONS: --fp=reassoc
// OPTIONS: --fp=reassoc --width=128
// OPTIONS: --fp=reassoc --width=256 --accumulators=2
#include "../c/expect.h"

#include <stddef.h>
#include <stdint.h>

enum { COUNT = 150, ENTRIES = 300, FAR = 1 << 29 };

#define CHECK(name, Entry, Sum, ...)                                                               \
    __attribute__((noinline)) Sum name(const int *k, const int *x, const Entry *w, int n)          \
    {                                                                                              \
        Sum s = 0;                                                                                 \
        for (int i = 0; i < n; i++) {                                                              \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        return s;                                                                                  \
    }                                                                                              \
    static int name##_agrees(const int *k, const int *x, int n)                                    \
    {                                                                                              \
        static Entry w[ENTRIES];                                                                   \
        volatile Sum s = 0;                                                                        \
        for (volatile int i = 0; i < ENTRIES; i++)                                                 \
            w[i] = (Entry)(i * 7 % 23);                                                            \
        for (volatile int i = 0; i < n; i++) {                                                     \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        return name(k, x, w, n) == s;                                                              \
    }

CHECK(floats, float, float, if (x[i] > 2) s += w[k[i]] * (float)x[i])
CHECK(bytes, uint8_t, long, s += k[i] < 100 ? w[k[i] + 100] : 11)
CHECK(pairs, double, double, if (x[i] > 2) s += w[2 * k[i]] - w[2 * k[i] + 1])
CHECK(twice, short, int, if (x[i] > 2 && w[k[i]] > 9) s += w[w[k[i]] + x[i]])
CHECK(quotient, int, int, if (12 / (x[i] + 1) < 4) s += w[k[i]])

int check(void)
{
    int k[COUNT], x[COUNT];
    for (volatile int i = 0; i < COUNT; i++) {
        x[i] = i * i % 7;
        k[i] = x[i] > 2 ? i * 13 % 100 : FAR + i;
    }
    for (volatile int n = 0; n <= COUNT; n++)
        EXPECT(floats_agrees(k, x, n) && bytes_agrees(k, x, n) && pairs_agrees(k, x, n) &&
               twice_agrees(k, x, n) && quotient_agrees(k, x, n));
    for (volatile int i = 0; i < COUNT; i++)
        x[i] = 1;
    EXPECT(floats(k, x, NULL, COUNT) == 0 && twice(k, x, NULL, COUNT) == 0);
    return 0;
}
