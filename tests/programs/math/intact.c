/* What --fp=fast leaves intact. */
// OPTIONS: --fp=fast
// OPTIONS: --fp=fast --width=128
// OPTIONS: --fp=fast --scalar
#include "../c/expect.h"

#include <float.h>
#include <math.h>

#define APART __attribute__((noipa)) static

enum { N = 203 };

APART void divide(float *restrict out, const float *x, float divisor, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = x[i] / divisor;
}

APART float quotient(float x, float divisor)
{
    return x / divisor;
}

/* The reciprocal of a subnormal overflows, and that of a huge number is subnormal. */
static int quotients(void)
{
    static const float values[] = {0,       -0.0f,   1,        -3,  7e-45f, 3e-39f,
                                   FLT_MIN, 2.9e38f, INFINITY, NAN, 1e-20f, 1e20f};
    enum { COUNT = sizeof values / sizeof *values };
    for (int k = 0; k < COUNT; k++) {
        float out[COUNT];
        divide(out, values, values[k], OPAQUE(COUNT + 0));
        for (int i = 0; i < COUNT; i++) {
            double wanted = quotient(values[i], values[k]), error = fabs(out[i] - wanted);
            EXPECT(isnan(out[i]) == isnan(wanted));
            EXPECT(isnan(wanted) || !signbit(out[i]) == !signbit(wanted));
            EXPECT(isnan(wanted) || out[i] == wanted ||
                   (isfinite(wanted) && error <= fmax(2 * FLT_EPSILON * fabs(wanted), 0x1p-149)));
        }
    }
    return 0;
}

APART float sum_of_known_logs(const float *x, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++) {
        float y = log2f(x[i]);
        if (!isnan(y) && !isinf(y))
            s += y;
    }
    return s;
}

APART float sum_of_exps(const float *x, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++)
        s += exp2f(x[i]);
    return s;
}

static int special_values(void)
{
    float x[N];
    for (int i = 0; i < N; i++)
        x[i] = i % 7 == 0 ? 0x1p-140f : i % 7 == 1 ? -1 : i % 7 == 2 ? 0 : i % 7 == 3 ? NAN : 4;
    EXPECT(sum_of_known_logs(x, OPAQUE(N + 0)) == N / 7 * (3 * 2 - 140));
    for (int i = 0; i < N; i++)
        x[i] = i % 2 ? -149 : -INFINITY;
    EXPECT(sum_of_exps(x, OPAQUE(N + 0)) == N / 2 * 0x1p-149f);
    x[100] = 128;
    EXPECT(sum_of_exps(x, OPAQUE(N + 0)) == INFINITY);
    x[N - 1] = NAN;
    EXPECT(isnan(sum_of_exps(x, OPAQUE(N + 0))));
    return 0;
}

/* Ogita, Rump and Oishi's dot product: each rounded product is used more than once. */
APART double compensated_dot(const double *x, const double *y, int n)
{
    double s = 0, c = 0;
    for (int i = 0; i < n; i++) {
        double p = x[i] * y[i], t = s + p, part = t - s;
        c += ((s - (t - part)) + (p - part)) + fma(x[i], y[i], -p);
        s = t;
    }
    return s + c;
}

static int compensation(void)
{
    const double x[] = {-1, 1 + 0x1p-30}, y[] = {1, 1 - 0x1p-30};
    EXPECT(compensated_dot(x, y, OPAQUE(2)) == -0x1p-60);
    return 0;
}

/* The search for a position works each value out again, and must find the same bits. */
#define SEARCH(name, T, term)                                                                      \
    APART int best_##name(const T *x, int n, T *others)                                            \
    {                                                                                              \
        T best = -INFINITY, sum = 0;                                                               \
        int at = -1;                                                                               \
        for (int i = 0; i < n; i++) {                                                              \
            T y = x[i], value = term;                                                              \
            sum += cos(y) + y * (T)0.3;                                                            \
            if (value > best) {                                                                    \
                best = value;                                                                      \
                at = i;                                                                            \
            }                                                                                      \
        }                                                                                          \
        *others = sum;                                                                             \
        return at;                                                                                 \
    }                                                                                              \
    static int name(void)                                                                          \
    {                                                                                              \
        for (int n = 1; n <= N; n += 1 + n / 8)                                                    \
            for (int at = 0; at < n; at += 1 + n / 20) {                                           \
                T x[N], others;                                                                    \
                for (int i = 0; i < n; i++)                                                        \
                    x[i] = i == at ? 1.3 + n * 0.001 : 0.1 + i * 0.003;                            \
                EXPECT(best_##name(x, n, &others) == at);                                          \
            }                                                                                      \
        return 0;                                                                                  \
    }

SEARCH(by_sine, double, sin(y))
SEARCH(by_power, float, powf(y, 1.7f) + logf(y))
SEARCH(by_arctangent, float, atanf(y))
SEARCH(by_product, double, y * 0.3 + 1.1)

APART float logistic_loss(const float *margin, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++)
        if (margin[i] >= 0)
            s += log1pf(expf(-margin[i]));
        else
            s += log1pf(expf(margin[i])) - margin[i];
    return s;
}

static int calls_in_both_arms(void)
{
    float x[N];
    for (int i = 0; i < N; i++)
        x[i] = i % 3 == 0 ? 500 : i % 3 == 1 ? -2000 : 0;
    EXPECT(fabs(logistic_loss(x, OPAQUE(30)) - 10 * (2000 + M_LN2)) < 0.02);
    return 0;
}

APART float highest_sine(const float *x, int n)
{
    float top = 0;
    for (int i = 0; i < n; i++)
        top = fmaxf(top, fabsf(sinf(x[i])));
    return top;
}

static int crests(void)
{
    static float x[4000];
    for (int i = 0; i < 4000; i++)
        x[i] = (i % 8 + 0.5) * M_PI + (i / 8 - 250) * 2e-6;
    EXPECT(highest_sine(x, OPAQUE(4000)) == 1);
    return 0;
}

APART double sum_of_waves(const double *x, int n)
{
    double s = 0;
    for (int i = 0; i < n; i++)
        s += sin(x[i]) * exp(-1 / x[i]) + atan(x[i]);
    return s;
}

static int alignment(void)
{
    static double x[2000];
    double first = 0;
    for (int skew = 0; skew < 9; skew++) {
        for (int i = 0; i < 1500; i++)
            x[skew + i] = i % 97 ? 0.37 * i : 1e12 + i;
        double sum = sum_of_waves(x + skew, OPAQUE(1500));
        first = skew ? first : sum;
        EXPECT(sum == first);
    }
    return 0;
}

int check(void)
{
    RUN(quotients);
    RUN(special_values);
    RUN(compensation);
    RUN(by_sine);
    RUN(by_power);
    RUN(by_arctangent);
    RUN(by_product);
    RUN(calls_in_both_arms);
    RUN(crests);
    RUN(alignment);
    return 0;
}
