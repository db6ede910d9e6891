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
    for (int i = 0; i < 256; i++)
        x[i] = i % 4 == 0 ? 0x1p30F : i % 4 == 2 ? -0x1p30F : 1;
    return two_sum(256) == 128 ? 0 : 6;
}
