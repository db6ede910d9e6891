/* A source's own function is called where the source calls it, and by nothing that foldjit adds. */
// OPTIONS: --fp=exact
// OPTIONS: --fp=accurate
#include "expect.h"

#include <stddef.h>

#define APART __attribute__((noipa))

static int own_calls;

#define OWN(result, name, ...)                                                                     \
    APART result name(__VA_ARGS__)                                                                 \
    {                                                                                              \
        own_calls++;                                                                               \
        return 0;                                                                                  \
    }
#define OWN_UNARY(name) OWN(double, name, double x) OWN(float, name##f, float x)

OWN(void *, memcpy, void *to, const void *from, size_t size)
OWN(void *, memmove, void *to, const void *from, size_t size)
OWN(void *, memset, void *to, int x, size_t size)
OWN(size_t, strlen, const char *text)
OWN(double, fma, double x, double y, double z)
OWN(float, fmaf, float x, float y, float z)
OWN(double, fmin, double x, double y)
OWN_UNARY(floor)
OWN_UNARY(trunc)
OWN_UNARY(round)
OWN_UNARY(roundeven)
OWN_UNARY(rint)
OWN_UNARY(sqrt)
int ceil = 5;

typedef struct {
    int cells[5000];
} Big;

APART static int last_of(Big big)
{
    return big.cells[4999];
}

APART static void assign(Big *to, const Big *from)
{
    *to = *from;
}

APART static int memory(int n)
{
    Big a = {{1, 2, 3}}, b;
    a.cells[4999] = 9;
    assign(&b, &a);
    EXPECT(last_of(b) == 9 && b.cells[n] == 0);
    __builtin_memmove(b.cells + 1, b.cells, n * sizeof(int));
    EXPECT(b.cells[1] == 1 && b.cells[3] == 3);
    __builtin_memmove(b.cells, b.cells + 2, n * sizeof(int));
    EXPECT(b.cells[0] == 2 && b.cells[1] == 3);
    __builtin_memset(b.cells, 255, n);
    EXPECT(b.cells[n / 4 - 1] == -1 && b.cells[n / 4] == 0);
    return 0;
}

APART static long length(const char *text)
{
    long n = 0;
    while (text[n])
        n++;
    return n;
}

APART static double squares(const double *x, int n)
{
    double s = 0;
    for (int i = 0; i < n; i++)
        s += x[i] * x[i];
    return s;
}

#define BOTH(name, x, result) (__builtin_##name(x) == result && __builtin_##name##f(x) == result)

APART static int math(double x)
{
    EXPECT(BOTH(floor, x, 2) && BOTH(ceil, x, 3) && BOTH(trunc, x, 2) && BOTH(round, x, 3));
    EXPECT(BOTH(roundeven, x, 2) && BOTH(rint, x, 2) && BOTH(sqrt, x * x, x));
    EXPECT(__builtin_fma(x, x, x) == 8.75 && __builtin_fmaf(x, x, x) == 8.75);
    EXPECT(__builtin_fmin(x, 9) == x && __builtin_lround(x) == 3);
    return 0;
}

int check(void)
{
    double x[] = {1, 2, 3};
    EXPECT(memory(OPAQUE(400)) == 0 && math(OPAQUE(2.5)) == 0);
    EXPECT(length(OPAQUE(&"four"[0])) == 4 && squares(x, OPAQUE(3)) == 14);
    EXPECT(own_calls == 0 && ceil == 5);
    EXPECT(floor(2.5) == 0 && memcpy(x, x, 8) == NULL && own_calls == 2);
    return 0;
}
