/* Extremes of the results of inner loops, with ties, NaNs and zeros of either sign. */
// OPTIONS: --scalar
// OPTIONS: --fp=reassoc
#include <math.h>

#define SEARCH(name, T, I, wins)                                                                   \
    __attribute__((noinline)) static I name(const T *x, int rows, int n, T *extreme)               \
    {                                                                                              \
        I at = -1;                                                                                 \
        T best = *extreme;                                                                         \
        for (int r = 0; r < rows; r++) {                                                           \
            T p = 1;                                                                               \
            for (int j = 0; j < n; j++)                                                            \
                p *= x[r * n + j];                                                                 \
            if (wins)                                                                              \
                best = p, at = r;                                                                  \
        }                                                                                          \
        *extreme = best;                                                                           \
        return at;                                                                                 \
    }

SEARCH(least, float, int, p < best)
SEARCH(least_swapped, double, long, best > p)
SEARCH(greatest, double, int, p > best)
SEARCH(greatest_swapped, float, long, best < p)

volatile int rows = 6, columns = 2;

int check(void)
{
    const float f[] = {3, 1, NAN, 1, 0, 1, 0, -1, 7, 1, 1, 7};
    const double d[] = {3, 1, NAN, 1, 0, -1, 0, 1, 7, 1, 1, 7};
    float low = 9, high = 0, none = NAN;
    double lower = 9, higher = 0;
    if (least(f, rows, columns, &low) != 2 || low != 0 || signbit(low))
        return 1;
    if (least_swapped(d, rows, columns, &lower) != 2 || lower != 0 || !signbit(lower))
        return 2;
    if (greatest(d, rows, columns, &higher) != 4 || higher != 7)
        return 3;
    if (greatest_swapped(f, rows, columns, &high) != 4 || high != 7)
        return 4;
    return least(f, rows, columns, &none) != -1 || !isnan(none);
}
