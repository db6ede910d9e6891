/* What a loop reaches only under a condition, or only after a store, may not be there before. */
// OPTIONS: --fp=reassoc
// OPTIONS: --fp=reassoc --width=128
#include <math.h>
#include <stddef.h>

#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    return __LINE__

void add_positive(float *sum, const float *x, int n);
__attribute__((noinline)) void add_positive(float *sum, const float *x, int n)
{
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            *sum += x[i] - 1;
}

/* The first store gives `*row` its value. */
long through_store(long **row, long *cells, long first, int n);
__attribute__((noinline)) long through_store(long **row, long *cells, long first, int n)
{
    long s = 0;
    for (int i = 0; i < n; i++) {
        cells[i] = first;
        s += **row;
    }
    return s;
}

int check(void)
{
    static float x[100];
    add_positive(NULL, x, 100);
    float sum = -0.0f;
    add_positive(&sum, x, 100);
    EXPECT(signbit(sum));
    x[70] = 1;
    add_positive(&sum, x, 100);
    EXPECT(sum == 0 && !signbit(sum));
    x[3] = 5;
    add_positive(&sum, x, 100);
    EXPECT(sum == 4);
    static long cells[100], seven = 7;
    EXPECT(through_store((long **)cells, cells, (long)&seven, 100) == 700);
    return 0;
}
