// OPTIONS: --fp=fast
// OPTIONS: --fp=fast --width=128
// OPTIONS: --fp=exact --width=128
// Functions that take or give several numbers, beside the library's own by way of pointers.
#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

void sincos(double, double *, double *);

static const double inputs[] = {0,         -0.0,      1,         -1,        0.75,    -2.5,
                                1e10,      DBL_MIN,   0x1p-1074, 0x3p-1070, DBL_MAX, FLT_MIN,
                                0x1p-149,  -0x5p-145, INFINITY,  -INFINITY, NAN,     0x1p52,
                                -0x1.8p23, 1e-3,      7.25};
enum { N = sizeof inputs / sizeof *inputs };

static double x[N], first[N], second[N];
static float narrow[N], narrow_first[N];
static int exponents[N], narrow_exponents[N];

__attribute__((noinline)) static void split(int n)
{
    for (int i = 0; i < n; i++) {
        int e;
        first[i] = frexp(x[i], &e);
        exponents[i] = e;
        narrow_first[i] = frexpf(narrow[i], &narrow_exponents[i]);
    }
}

__attribute__((noinline)) static void fractions(int n)
{
    for (int i = 0; i < n; i++)
        first[i] = modf(x[i], &second[i]);
}

__attribute__((noinline)) static void polar(const double complex *z, int n)
{
    for (int i = 0; i < n; i++) {
        first[i] = cabs(z[i]);
        second[i] = carg(z[i]);
    }
}

__attribute__((noinline)) static void waves(int n)
{
    for (int i = 0; i < n; i++)
        sincos(x[i], &first[i], &second[i]);
}

static int same(double got, double wanted)
{
    return isnan(wanted) ? isnan(got) : memcmp(&got, &wanted, sizeof got) == 0;
}

static int near(double got, double wanted)
{
    return same(got, wanted) || fabs(got - wanted) <= 5 * DBL_EPSILON * fabs(wanted);
}

int check(void)
{
    double (*volatile their_frexp)(double, int *) = frexp;
    double (*volatile their_modf)(double, double *) = modf;
    double (*volatile two[])(double, double) = {hypot, atan2};
    double (*volatile one[])(double) = {sin, cos};
    double complex z[N];
    for (int i = 0; i < N; i++) {
        narrow[i] = (float)(x[i] = inputs[i]);
        z[i] = CMPLX(inputs[i], inputs[(5 * i + 1) % N]);
    }
    split(N);
    for (int i = 0, e; i < N; i++) {
        if (!same(first[i], their_frexp(x[i], &e)) || exponents[i] != e)
            return 1;
        if (!same(narrow_first[i], their_frexp(narrow[i], &e)) || narrow_exponents[i] != e)
            return 2;
    }
    fractions(N);
    for (int i = 0; i < N; i++) {
        double whole;
        if (!same(first[i], their_modf(x[i], &whole)) || !same(second[i], whole))
            return 3;
    }
    polar(z, N);
    for (int i = 0; i < N; i++)
        if (!near(first[i], two[0](creal(z[i]), cimag(z[i]))) ||
            !near(second[i], two[1](cimag(z[i]), creal(z[i]))))
            return 4;
    waves(N);
    for (int i = 0; i < N; i++)
        if (!near(first[i], one[0](x[i])) || !near(second[i], one[1](x[i])))
            return 5;
    return 0;
}
