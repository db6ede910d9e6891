// OPTIONS: --fp=exact
// OPTIONS: --fp=fast --width=128
// lgamma has a second result, in a variable of the library's.
#include <math.h>

extern int signgam;

enum { N = 40 };

static float x[N], sizes[N];
static int signs[N];

__attribute__((noinline)) static void each(int n)
{
    for (int i = 0; i < n; i++) {
        sizes[i] = lgammaf(x[i]);
        signs[i] = signgam;
    }
}

__attribute__((noinline)) static double product(double a, double b)
{
    double size = lgamma(a);
    int sign = signgam;
    size += lgamma(b);
    return sign * signgam * exp(size);
}

int check(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i % 3 ? 1.5F : -0.5F;
    each(N);
    for (int i = 0; i < N; i++)
        if (signs[i] != (i % 3 ? 1 : -1) || (sizes[i] < 0) != (x[i] > 0))
            return 1;
    return product(x[0], x[1]) < 0 && product(x[1], x[0]) < 0 && product(x[0], x[0]) > 0 ? 0 : 2;
}
