/* The rounding functions against libm's in every rounding mode, in scalar and in vector code. */
// OPTIONS: --fp=exact
// OPTIONS: --width=128
// OPTIONS: --scalar
#include "expect.h"

#include <math.h>
#include <string.h>

int fesetround(int mode);

/* x86-64 and AArch64 number the modes in different bits, and each refuses the other's. */
static int sets_mode(int mode)
{
    return fesetround(mode << 10) == 0 || fesetround(mode << 22) == 0;
}

enum { COUNT = 67 };

/* The count makes the loop a reduction, which is what gets vectorised. */
#define ROUNDER(name, From, To)                                                                    \
    To name(From);                                                                                 \
    __attribute__((noipa)) static int all_##name(To *restrict out, const From *in, int n)          \
    {                                                                                              \
        int positive = 0;                                                                          \
        for (int i = 0; i < n; i++)                                                                \
            positive += (out[i] = name(in[i])) > 0;                                                \
        return positive;                                                                           \
    }                                                                                              \
    static int is_right_##name(double x)                                                           \
    {                                                                                              \
        static To (*volatile libm)(From) = name;                                                   \
        From in[COUNT];                                                                            \
        To out[COUNT];                                                                             \
        for (int i = 0; i < COUNT; i++)                                                            \
            in[i] = (From)(i % 2 ? x : -x);                                                        \
        all_##name(out, in, OPAQUE(COUNT + 0));                                                    \
        for (int i = 0; i < COUNT; i++) {                                                          \
            To expected = libm(in[i]);                                                             \
            if (expected == expected ? memcmp(&expected, &out[i], sizeof(To)) : out[i] == out[i])  \
                return 0;                                                                          \
        }                                                                                          \
        return 1;                                                                                  \
    }
#define BOTH(name) ROUNDER(name, double, double) ROUNDER(name##f, float, float)

BOTH(floor)
BOTH(ceil)
BOTH(trunc)
BOTH(round)
BOTH(roundeven)
BOTH(rint)
BOTH(nearbyint)
ROUNDER(lround, double, long)
ROUNDER(lroundf, float, long)
ROUNDER(lrint, double, long)

#define IS_RIGHT(name) (is_right_##name(x) && is_right_##name##f(x))

static int check_number(double x)
{
    EXPECT(IS_RIGHT(floor) && IS_RIGHT(ceil) && IS_RIGHT(trunc));
    EXPECT(IS_RIGHT(round));
    EXPECT(IS_RIGHT(roundeven));
    EXPECT(IS_RIGHT(rint) && IS_RIGHT(nearbyint));
    EXPECT(!(x < 0x1p62) || (IS_RIGHT(lround) && is_right_lrint(x)));
    return 0;
}

static double apply(double (*f)(double), double x)
{
    return f(x);
}

static int check_mode(void)
{
    EXPECT(apply(round, OPAQUE(0.5)) == 1 && apply(roundeven, OPAQUE(2.5)) == 2);
    static const double numbers[] = {0,           1e-320, 0.3,           0.5,           1,
                                     1.5,         2.5,    2.75,          0x1p23 - 0.5,  0x1p23 + 1,
                                     0x1p52 - .5, 0x1p60, 0x1p52 + 1,    0x1.fp1023,    0x1p127,
                                     INFINITY,    NAN,    0.5 - 0x1p-54, 0.5 - 0x1p-25, 2 - 0x1p-52,
                                     2 - 0x1p-23};
    EXPECT(round(0.5) == 1 && round(-2.5) == -3 && roundeven(2.5) == 2 && lround(1.5) == 2);
    for (unsigned i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        int line = check_number(numbers[i]);
        if (line)
            return line;
    }
    return 0;
}

int check(void)
{
    int line = 0;
    for (int mode = 0; mode < 4 && !line; mode++)
        line = sets_mode(mode) ? check_mode() : __LINE__;
    fesetround(0);
    return line;
}
