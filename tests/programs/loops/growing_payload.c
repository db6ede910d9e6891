// OPTIONS: --fp=reassoc --require-vector
// OPTIONS: --fp=accurate
// OPTIONS: --fp=reassoc --width=128
// What a search picks is worked out again afterwards, here from a float that grows evenly.
enum { N = 100, PEAK = 63 };

__attribute__((noinline)) static float best_product(const float *x, long n, float amount, float best)
{
    float grown = 0;
    for (long i = 0; i < n; i++) {
        grown += amount;
        if (x[i] * grown > best)
            best = x[i] * grown;
    }
    return best;
}

__attribute__((noinline)) static float while_falling(const float *x, long n, float amount, float level)
{
    float best = 0;
    for (long i = 0; i < n; i++) {
        if (x[i] * level > best)
            best = x[i] * level;
        level -= amount;
    }
    return best;
}

__attribute__((noinline)) static float time_of_peak(const float *x, long n, float amount)
{
    float time = 0, best = 0, when = -1;
    for (long i = 0; i < n; i++) {
        if (x[i] > best)
            best = x[i], when = time;
        time += amount;
    }
    return when;
}

float x[N] = {[PEAK] = 3};

int check(void)
{
    volatile long n = N;
    volatile float amount = 0.5f, least = -1;
    if (while_falling(x, n, amount, 40) != 25.5f || while_falling(x + PEAK, n - PEAK, 1 / 0.f, 2) != 6)
        return 2;
    return best_product(x, n, amount, least) != 96 || time_of_peak(x, n, amount) != 31.5f;
}
