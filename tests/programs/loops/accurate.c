// OPTIONS: --fp=accurate
// OPTIONS: --fp=accurate --scalar
// OPTIONS: --fp=accurate --width=128 --accumulators=2
#include <math.h>
#include <stdint.h>

#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    return __LINE__
#define KERNELS(T, suffix)                                                                         \
    __attribute__((noinline)) T sum##suffix(const T *a, int n)                                     \
    {                                                                                              \
        T s = 0;                                                                                   \
        for (int i = 0; i < n; i++)                                                                \
            s += a[i];                                                                             \
        return s;                                                                                  \
    }                                                                                              \
    __attribute__((noinline)) T dot##suffix(const T *a, const T *b, int n)                         \
    {                                                                                              \
        T s = 0;                                                                                   \
        for (int i = 0; i < n; i++)                                                                \
            if (a[i] != 7)                                                                         \
                s -= a[i] * b[i];                                                                  \
        return -s;                                                                                 \
    }                                                                                              \
    __attribute__((noinline)) T rows##suffix(const T *a, int height, int width)                    \
    {                                                                                              \
        T s = 0;                                                                                   \
        for (int y = 0; y < height; y++)                                                           \
            for (int x = 0; x < width; x++)                                                        \
                s += a[y * width + x];                                                             \
        return s;                                                                                  \
    }                                                                                              \
    __attribute__((noinline)) T tree##suffix(const T *a)                                           \
    {                                                                                              \
        return a[0] + a[1] + a[2] + a[3] + a[4] + a[5] + a[6] + a[7] + a[8];                       \
    }                                                                                              \
    __attribute__((noinline)) T scan##suffix(T *a, int n)                                          \
    {                                                                                              \
        T s = 0;                                                                                   \
        for (int i = 0; i < n; i++)                                                                \
            a[i] = s += a[i];                                                                      \
        return s;                                                                                  \
    }                                                                                              \
    /* `big` swallows a 1, and `tiny` squared is below the last bit of 1. */                       \
    static int check##suffix(T big, T tiny)                                                        \
    {                                                                                              \
        static T a[600], b[600];                                                                   \
        for (int n = 3; n < 600; n += 1 + n / 16) {                                                \
            for (int i = 0; i < n; i++)                                                            \
                a[i] = i == 0 ? big : i == n - 1 ? -big : 1;                                       \
            EXPECT(sum##suffix(a, n) == n - 2);                                                    \
            EXPECT(n % 3 || rows##suffix(a, 3, n / 3) == n - 2);                                   \
            EXPECT(n != 9 || tree##suffix(a) == 7);                                                \
            EXPECT(scan##suffix(a, n) == 0);                                                       \
            a[n / 2] = INFINITY;                                                                   \
            EXPECT(sum##suffix(a, n) == INFINITY);                                                 \
            for (int i = 0; i < n; i++)                                                            \
                a[i] = i % 2 ? -1 : 1 + tiny, b[i] = i % 2 ? 1 : 1 - tiny;                         \
            EXPECT(dot##suffix(a, b, n & ~1) == -(n / 2) * tiny * tiny);                           \
        }                                                                                          \
        return 0;                                                                                  \
    }

KERNELS(float, _float)
KERNELS(double, _double)

enum { MANY = 1 << 22 };

int check(void)
{
    static float many[MANY];
    uint64_t seed = 1, exact = 0;
    for (int i = 0; i < MANY; i++) {
        seed = seed * 6364136223846793005u + 1442695040888963407u;
        many[i] = (seed >> 40) * 0x1p-24f;
        exact += seed >> 40;
    }
    EXPECT(sum_float(many, MANY) == exact * 0x1p-24f);
    int line = check_float(0x1p25f, 0x1p-13f);
    return line ? line : check_double(0x1p60, 0x1p-30);
}
