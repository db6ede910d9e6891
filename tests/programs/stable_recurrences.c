// OPTIONS: --fp=fast
// OPTIONS: --fp=fast --width=128
// A regrouped recurrence must be as good as the scalar one wherever that is stable.
#include <math.h>

enum { N = 40000 };

static float x[N], y[N];

__attribute__((noinline)) static void average(float level, float rate, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = level += (x[i] - level) * rate;
}

__attribute__((noinline)) static float horner(float at, int n)
{
    float value = 0;
    for (int i = 0; i < n; i++)
        value = value * at + x[i];
    return value;
}

__attribute__((noinline)) static double variance(const double *v, int n)
{
    double mean = 0, squares = 0;
    for (int i = 0; i < n; i++) {
        double before = v[i] - mean;
        mean += before / (i + 1);
        squares += before * (v[i] - mean);
    }
    return squares / n;
}

__attribute__((noinline)) static float two_sum(int n)
{
    float sum = 0, lost = 0;
    for (int i = 0; i < n; i++) {
        float next = sum + x[i], part = next - sum;
        lost += (sum - (next - part)) + (x[i] - part);
        sum = next;
    }
    return sum + lost;
}

#define RESONATE(name, T, to)                                                                      \
    __attribute__((noinline)) static void name(T a, T b, T gain, int n)                            \
    {                                                                                              \
        T last = 0, before = 0;                                                                    \
        for (int i = 0; i < n; i++) {                                                              \
            T next = gain * x[i] + a * last + b * before;                                          \
            before = last;                                                                         \
            to[i] = (float)(last = next);                                                          \
        }                                                                                          \
    }

static float exact[N];
RESONATE(resonate, float, y)
RESONATE(resonate_exactly, long double, exact)

__attribute__((noinline)) static void leak(float *z, float rate, int n)
{
    float level = 0;
    for (int i = 0; i < n; i++)
        z[i] = level = level * rate + z[i];
}

__attribute__((noinline)) static float kahan(int n)
{
    float sum = 0, lost = 0;
    for (int i = 0; i < n; i++) {
        float term = x[i] - lost, next = sum + term;
        lost = (next - sum) - term;
        y[i] = sum = next;
    }
    return sum;
}

__attribute__((noinline)) static void dither(int n)
{
    float error = 0;
    for (int i = 0; i < n; i++) {
        double wanted = x[i] * 0.1 + error;
        error = (float)(wanted - (y[i] = (float)wanted));
    }
}

static void fill(float value)
{
    for (int i = 0; i < N; i++)
        x[i] = value;
}

int check(void)
{
    // 1 - rate rounds, which must not move the level that the average settles at.
    fill(3);
    average(3, 1.234e-4F, N);
    if (fabsf(y[N - 1] - 3) > 1e-5F)
        return 1;
    // Next to nothing is left of a large start.
    average(1e20F, 0.9375F, 64);
    if (fabsf(y[15] / (1e20F * 0x1p-64F + 3) - 1) > 1e-4F || fabsf(y[63] - 3) > 1e-5F)
        return 2;
    // An infinity turns into a NaN here, as it does in the source.
    x[20] = INFINITY;
    average(3, 0.5F, 64);
    if (y[19] != 3 || y[20] != INFINITY || !isnan(y[21]) || !isnan(y[63]))
        return 3;
    // The powers of the point overflow, but they only meet zeros.
    fill(0);
    x[62] = 2;
    x[63] = 1e30F;
    if (fabsf(horner(1e30F, 64) / 3e30F - 1) > 1e-6F)
        return 4;
    static double v[1000];
    for (int i = 0; i < 1000; i++)
        v[i] = 1e9 + (i & 1 ? 1 : -1);
    if (fabs(variance(v, 1000) - 1) > 1e-6)
        return 5;
    // A low pass at a 600th of the rate, whose matrix is nearly singular. One ulp of a coefficient
    // moves its level by a thousandth.
    for (int i = 0; i < N; i++)
        x[i] = 1 + (float)(i * 7 % 11) / 8;
    resonate(1.985F, -0.9851F, 1e-4F, N);
    resonate_exactly(1.985F, -0.9851F, 1e-4F, N);
    for (int i = 0; i < N; i++)
        if (fabsf(y[i] - exact[i]) > 2e-3F)
            return 7;
    x[21] = INFINITY;
    resonate(0.5F, 0.25F, 1, 45);
    if (!isfinite(y[20]) || y[21] != INFINITY || y[44] != INFINITY)
        return 8;
    // In place, what comes before an infinity must not be filtered twice.
    fill(1);
    x[70] = INFINITY;
    leak(x, 0.5F, 100);
    if (x[1] != 1.5F || fabsf(x[69] - 2) > 1e-6F || x[70] != INFINITY || x[99] != INFINITY)
        return 9;
    // Both of these feed a rounding error back.
    fill(1);
    x[0] = 0x1p24F;
    if (kahan(1001) != 0x1p24F + 1000)
        return 10;
    fill(1);
    dither(1000);
    double total = 0;
    for (int i = 0; i < 1000; i++)
        total += y[i];
    if (fabs(total - 100) > 1e-7)
        return 11;
    for (int i = 0; i < 256; i++)
        x[i] = i % 4 == 0 ? 0x1p30F : i % 4 == 2 ? -0x1p30F : 1;
    return two_sum(256) == 128 ? 0 : 6;
}
