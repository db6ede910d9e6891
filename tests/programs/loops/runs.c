/* A number may be both a term of a sum that ends the loop and a part of an index or of the test. */
// OPTIONS: --fp=exact
// OPTIONS: --width=128
#include "../c/expect.h"

#define KERNEL __attribute__((noinline))

enum { COUNT = 1000 };

KERNEL long in_an_index(const int *a, int n, int period, int limit)
{
    int s = 0;
    long t = 0;
    for (int i = 0; i < n; i++) {
        s += 2 * i;
        t += a[(2 * i + 1) % period];
        if (s > limit)
            break;
    }
    return t;
}

KERNEL int in_the_test(const int *a, int n, int s)
{
    int i = 0;
    for (; i < n; i++) {
        s += a[i] + 2 * i;
        s -= 2 * i;
        if (s < 2 * i + 1)
            break;
    }
    return i;
}

KERNEL int until_low(const unsigned *a, int n, unsigned lowest, unsigned limit)
{
    int i = 0;
    for (; i < n && lowest >= limit; i++)
        lowest ^= a[i];
    return i;
}

int check(void)
{
    static int a[COUNT];
    static unsigned bits[COUNT] = {[500] = 128};
    for (int i = 0; i < COUNT; i++)
        a[i] = i;
    EXPECT(in_an_index(a, 3 * COUNT, COUNT, 2000000000) == 6 * 500 * 500);
    EXPECT(in_an_index(a, 3 * COUNT, COUNT, 299 * 300 - 1) == 300 * 300);
    for (int i = 0; i < COUNT; i++)
        a[i] = 1;
    EXPECT(in_the_test(a, COUNT, 700) == 701);
    EXPECT(until_low(bits, COUNT, 130, 100) == 501);
    return 0;
}
