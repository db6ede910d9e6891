/* Trees that are long enough to become loops, against the loops that they stand for. */
// OPTIONS: --fp=exact
// OPTIONS: --fp=reassoc
#define X4(T, i) T(i) T(i + 1) T(i + 2) T(i + 3)
#define X16(T, i) X4(T, i) X4(T, i + 4) X4(T, i + 8) X4(T, i + 12)
#define X64(T, i) X16(T, i) X16(T, i + 16) X16(T, i + 32) X16(T, i + 48)
#define X320(T, i) X64(T, i) X64(T, i + 64) X64(T, i + 128) X64(T, i + 192) X64(T, i + 256)
#define ALL(T) X320(T, 0) X320(T, 320) X320(T, 640) X320(T, 960)

enum { COUNT = 1280 };

#define WEIGHTED(i) s += a[2 * (i)] * ((i) % 9 + 2u);
#define BACKWARDS(i) s -= a[COUNT - (i)] * ((i) % 5 + 2.5);

__attribute__((noinline)) unsigned weighted(const short *a, unsigned s)
{
    ALL(WEIGHTED)
    return s - a[1];
}

__attribute__((noinline)) double backwards(const double *a, double s)
{
    ALL(BACKWARDS)
    return s;
}

static unsigned weighted_by_loop(const volatile short *a, unsigned s)
{
    for (int i = 0; i < COUNT; i++)
        WEIGHTED(i)
    return s - a[1];
}

static double backwards_by_loop(const volatile double *a, double s)
{
    for (int i = 0; i < COUNT; i++)
        BACKWARDS(i)
    return s;
}

int check(void)
{
    static short shorts[2 * COUNT];
    static double doubles[COUNT + 1];
    for (int i = 0; i < 2 * COUNT; i++)
        doubles[i / 2] = shorts[i] = (short)(i * i * 31);
    if (weighted(shorts, 5) != weighted_by_loop(shorts, 5))
        return __LINE__;
    return backwards(doubles, 3) == backwards_by_loop(doubles, 3) ? 0 : __LINE__;
}
