/* Lane by lane, each function gives the C library's bits. The reference calls through a pointer. */
// OPTIONS: --fp=exact
// OPTIONS: --fp=exact --width=128
// OPTIONS: --fp=exact --scalar
// OPTIONS: --fp=fast --width=128 -D ONLY_EXACT_ONES
#include "../c/expect.h"

#include <limits.h>
#include <math.h>

enum { N = 77 };

static const double values[] = {0,      -0.0,  1,    -1,       0.3,       -2.5,  7.25,
                                1e-310, 1e-40, 3e38, INFINITY, -INFINITY, 1e300, NAN};
static const int counts[] = {0,    1,    -1,   127,   128,     -126,    -149,  -150, 277,
                             -278, 1023, 2097, -1074, INT_MAX, INT_MIN, -2099, -30};

static int is_same(double x, double y)
{
    return x != x ? y != y : x == y && !signbit(x) == !signbit(y);
}

#define CHECK(name, T, f, Second, second, ...)                                                     \
    __attribute__((noipa)) static void each_##name(double *restrict out, const T *x,               \
                                                   const Second *y, int n)                         \
    {                                                                                              \
        for (int i = 0; i < n; i++)                                                                \
            out[i] = i % 5 ? f(__VA_ARGS__) : 9;                                                   \
    }                                                                                              \
    static int check_##name(void)                                                                  \
    {                                                                                              \
        __typeof__(f) *volatile reference = f;                                                     \
        for (int first = 0; first < 4 * N; first += N) {                                           \
            T x[N];                                                                                \
            Second y[N];                                                                           \
            double out[N];                                                                         \
            for (int i = 0; i < N; i++) {                                                          \
                x[i] = values[(first + i) % 14];                                                   \
                y[i] = second;                                                                     \
            }                                                                                      \
            each_##name(out, x, y, OPAQUE(N + 0));                                                 \
            for (int i = 0; i < N; i++)                                                            \
                EXPECT(is_same(out[i], i % 5 ? reference(__VA_ARGS__) : 9));                       \
        }                                                                                          \
        return 0;                                                                                  \
    }
#define UNARY(T, f) CHECK(f, T, f, int, 0, x[i])
#define BINARY(T, f) CHECK(f, T, f, T, values[(first + i) / 14 % 14], x[i], y[i])
#define SCALING(T, f, Count) CHECK(f, T, f, Count, counts[(first + i) % 17], x[i], y[i])

UNARY(float, expf)
UNARY(double, sin)
BINARY(float, powf)
BINARY(double, atan2)
UNARY(float, tgammaf)
UNARY(float, logbf)
UNARY(double, ilogb)
UNARY(float, ilogbf)
BINARY(double, fmod)
BINARY(float, nextafterf)
BINARY(double, fdim)
BINARY(float, remainderf)
SCALING(float, ldexpf, int)
SCALING(double, scalbn, int)
SCALING(float, scalblnf, long)

int check(void)
{
#ifndef ONLY_EXACT_ONES
    RUN(check_expf);
    RUN(check_sin);
    RUN(check_powf);
    RUN(check_atan2);
#endif
    RUN(check_tgammaf);
    RUN(check_logbf);
    RUN(check_ilogb);
    RUN(check_ilogbf);
    RUN(check_fmod);
    RUN(check_nextafterf);
    RUN(check_fdim);
    RUN(check_remainderf);
    RUN(check_ldexpf);
    RUN(check_scalbn);
    RUN(check_scalblnf);
    return 0;
}
