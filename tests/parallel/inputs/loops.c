/* The forms of a loop, its counter's final value, collapse and schedule. */
#include "test.h"

#define FORM(type, head)                                                                           \
    {                                                                                              \
        long sum = 0, trips = 0;                                                                   \
        type i = 0;                                                                                \
        OMP(parallel for lastprivate(i) reduction(+ : sum, trips))                                 \
        for head sum += (long)i, trips++;                                                          \
        SHOW(sum), SHOW(trips), SHOW(trips ? (long)i : 0);                                         \
    }

static void forms(long n, int step)
{
    FORM(int, (i = -3; i <= n - 4; i += step))
    FORM(long, (i = n; 0 < i; i = i - 2 - 1))
    FORM(unsigned, (i = n + 9; i >= 10; i -= 3))
    FORM(int, (i = -1000000000; i < 1000000007; i = 1000000 + i))
    FORM(uint8_t, (i = 250; i != 250 - n % 200; --i))
    FORM(uint64_t, (i = UINT64_MAX - n; i < UINT64_MAX; ++i))
    FORM(unsigned, (i = n + 100; i > 3; i += 0u - step))
    FORM(unsigned, (i = 5; i < n + 9; i -= 0u - step))
    FORM(unsigned, (i = 5; i < n + 9; i = i + 5u + (0u - step)))
    FORM(int, (i = n; i > -7; i += 0u - step))
    FORM(uint64_t, (i = n + 100; i > 3; i += 0ul - step))
    long sum = 0;
    OMP(parallel for reduction(+ : sum))
    for (const int32_t *p = ints + n; p > ints; p--) {
        if (p[-1] < 0)
            continue;
        sum += p[-1];
    }
    SHOW(sum);
}

static void counters(long n)
{
    int i = -7, j = -8, t;
    long sum = 0;
    OMP(parallel for reduction(+ : sum))
    for (i = 0; i < n; i++)
        sum += i;
    SHOW(i);
    OMP(simd private(t))
    for (i = 2; i < n; i += 3)
        t = i;
    SHOW(i);
    OMP(parallel for simd)
    for (j = 0; j < n; j += 2)
        ;
    SHOW(n ? j : 0);
    OMP(parallel for collapse(3) lastprivate(i, j) reduction(+ : sum))
    for (i = 0; i < n / 8; i++) {
        for (int k = 3; k > 0; k--)
            for (j = 1; j < n % 7 + 2; j += 2)
                sum += (long)ints[i] * j + k;
    }
    SHOW(sum), SHOW(n >= 8 ? i * 100 + j : 0);
}

#define SCHEDULE(...)                                                                              \
    {                                                                                              \
        long sum = 0, last = 0;                                                                    \
        double real = 0;                                                                           \
        OMP(parallel for schedule(__VA_ARGS__) reduction(+ : sum) lastprivate(last))               \
        for (long i = 0; i < n; i++)                                                               \
            sum += last = ints[i] * i + (omp_get_thread_num() < 0);                                \
        OMP(parallel for schedule(__VA_ARGS__) reduction(+ : real))                                \
        for (long i = 0; i < n; i++)                                                               \
            real += ints[i] + (omp_get_thread_num() < 0);                                          \
        SHOW(sum), SHOW_REAL(real), SHOW(n ? last : 0);                                            \
    }

static void schedules(long n, int chunk)
{
    SCHEDULE(static)
    SCHEDULE(static, chunk)
    SCHEDULE(monotonic : dynamic, 7)
    SCHEDULE(guided)
    SCHEDULE(runtime)
}

void run(long n)
{
    forms(n, 1 + n % 3);
    counters(n);
    schedules(n, 1 + n % 5);
}
