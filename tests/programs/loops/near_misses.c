/* Loops that are one step away from a form that has a faster equivalent. */
// OPTIONS: --fp=exact
// OPTIONS: --width=128
#include "../c/expect.h"

#define KERNEL __attribute__((noinline))

enum { COUNT = 200 };

/* No sum: it has only a conversion. */
KERNEL double rounds_if_any(const int *x, int n, double s)
{
    for (int i = 0; i < n; i++)
        if (x[i])
            s = (float)s;
    return s;
}

/* No length in bits: the sign is shifted in, and then out again. */
KERNEL int mixed_shifts(int x)
{
    int count = 0;
    for (; x; count++)
        x = (int)((unsigned)(x >> 3) >> 1);
    return count;
}

/* The two moves are large and cancel, but the bound between them is moved by one alone. */
KERNEL void bound_between_moves(int *restrict out, const int *x, const int *y, int n, int most)
{
    int s = 0;
    for (int i = 0; i < n; i++) {
        s = s < 0 ? 0 : s;
        s += x[i];
        s = s > most ? most : s;
        s -= y[i];
        out[i] = s;
    }
}

int check(void)
{
    static int x[COUNT], y[COUNT], out[COUNT];
    for (int i = 0; i < COUNT; i++) {
        y[i] = -2000000000;
        x[i] = y[i] + 1;
    }
    EXPECT(rounds_if_any(x, COUNT, 0.1) == (double)0.1F);
    EXPECT(mixed_shifts(-1) == 9);
    bound_between_moves(out, x, y, COUNT, 1500000000);
    for (int i = 0; i < COUNT; i++)
        EXPECT(out[i] == i + 1);
    return 0;
}
