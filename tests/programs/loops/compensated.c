/* Code that relies on rounding gives in every mode what it gives under --fp=exact. */
// OPTIONS: --fp=exact
// OPTIONS: --fp=reassoc
// OPTIONS: --fp=fast
// OPTIONS: --fp=accurate
// OPTIONS: --fp=accurate --scalar
#include "../c/expect.h"

#include <math.h>

#define APART __attribute__((noipa)) static
#define KERNELS(T, name, BIG, SPLITTER)                                                            \
    APART T kahan_##name(const T *x, int n)                                                        \
    {                                                                                              \
        T s = 0, c = 0;                                                                            \
        for (int i = 0; i < n; i++) {                                                              \
            T y = x[i] - c, t = s + y;                                                             \
            c = (t - s) - y;                                                                       \
            s = t;                                                                                 \
        }                                                                                          \
        return s;                                                                                  \
    }                                                                                              \
    APART T neumaier_##name(const T *x, int n)                                                     \
    {                                                                                              \
        T s = 0, c = 0;                                                                            \
        for (int i = 0; i < n; i++) {                                                              \
            int swaps = fabs(s) < fabs(x[i]);                                                      \
            T t = s + x[i], large = swaps ? x[i] : s, small = swaps ? s : x[i];                    \
            c += (large - t) + small;                                                              \
            s = t;                                                                                 \
        }                                                                                          \
        return s + c;                                                                              \
    }                                                                                              \
    APART T two_sum_##name(const T *x, int n)                                                      \
    {                                                                                              \
        T s = 0, c = 0;                                                                            \
        for (int i = 0; i < n; i++) {                                                              \
            T t = s + x[i], part = t - s;                                                          \
            c += (s - (t - part)) + (x[i] - part);                                                 \
            s = t;                                                                                 \
        }                                                                                          \
        return s + c;                                                                              \
    }                                                                                              \
    APART T nearest_##name(T x)                                                                    \
    {                                                                                              \
        return (x + BIG * 3 / 4) - BIG * 3 / 4;                                                    \
    }                                                                                              \
    APART T upper_half_##name(T x)                                                                 \
    {                                                                                              \
        T scaled = x * SPLITTER;                                                                   \
        return scaled - (scaled - x);                                                              \
    }                                                                                              \
    static int check_##name(void)                                                                  \
    {                                                                                              \
        static T x[1001] = {BIG};                                                                  \
        for (int i = 1; i <= 1000; i++)                                                            \
            x[i] = 0.5;                                                                            \
        int n = OPAQUE(1001);                                                                      \
        EXPECT(kahan_##name(x, n) == BIG + 500);                                                   \
        EXPECT(neumaier_##name(x, n) == BIG + 500);                                                \
        EXPECT(two_sum_##name(x, n) == BIG + 500);                                                 \
        EXPECT(nearest_##name(OPAQUE((T)2.75)) == 3);                                              \
        EXPECT(upper_half_##name(OPAQUE(1 + 2 / BIG)) == 1);                                       \
        return 0;                                                                                  \
    }

KERNELS(float, f32, 0x1p24f, 4097.0f)
KERNELS(double, f64, 0x1p53, 134217729.0)

int check(void)
{
    RUN(check_f32);
    RUN(check_f64);
    return 0;
}
