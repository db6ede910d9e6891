/* OPTIONS: --fp=exact
 * OPTIONS: --fp=fast
 * OPTIONS: --fp=reassoc -nostdinc
 */
#include "expect.h"

#include <complex.h>
#include <math.h>

static const double complex roots[] = {1, I, -1, -I, (3 + 4 * I) / (2 * I)};

#define DOT(name, type, conjugate)                                                                 \
    __attribute__((noipa)) static type name(const type *x, const type *y, int n)                   \
    {                                                                                              \
        type sum = 1;                                                                              \
        for (int i = 0; i < n; i++)                                                                \
            sum += conjugate(x[i]) * y[i];                                                         \
        return sum;                                                                                \
    }
DOT(dot_floats, float complex, conjf)
DOT(dot_doubles, double complex, )
DOT(dot_longs, long double complex, )

__attribute__((noipa)) static void add_dot(float complex *sum, const float complex *x,
                                           const float complex *y, int n)
{
    for (int i = 0; i < n; i++)
        sum[n % 2] += x[i] * y[i];
}

/* A comparison would hide the NaN of a plain product. */
__attribute__((noipa)) static int count_large(const float complex *x, int n)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        count += cimagf(x[i] * x[i]) > 1e30f;
    return count;
}

static int operate(void)
{
    double complex a = OPAQUE(CMPLX(3, 4)), b = 1.0 - 2.0i;
    float complex c = a;
    EXPECT(a + b == 4 + 2 * I && a - b == 2 + 6 * I && a * b == 11 - 2 * I && a / b == -1 + 2 * I);
    EXPECT(2 - a == -1 - 4 * I && 2 * c == 6 + 8 * I && a / 2 == 1.5 + 2 * I && 25 / a == conj(a));
    EXPECT(HAS_TYPE(c * 2.0, double complex) && HAS_TYPE(c + 1, float complex) && ~a == 3 - 4 * I);
    EXPECT((int)a == 3 && (_Bool)OPAQUE(I) && !(a - a) && a != 3 && (a ? b : 1) == b);
    EXPECT(cabs(a) == 5 && csqrtf(-c * c) == 4 - 3 * I && csqrtl(OPAQUE(-4.0L)) == 2 * I);
    EXPECT(c++ == a && (c *= c) == 32 * I && roots[3] == -I && roots[4] == 2 - 1.5 * I);
    __imag__ a = 7;
    __real__ a += 1;
    EXPECT(a == 4 + 7 * I && cimag(2 * OPAQUE(CMPLX(INFINITY, 1))) == 2);
    return 0;
}

static int reduce(void)
{
    enum { N = 101 };
    float complex x[N], y[N];
    double complex u[N], v[N];
    long double complex s[N], t[N];
    for (int i = 0; i < N; i++) {
        s[i] = u[i] = x[i] = i + I;
        t[i] = v[i] = y[i] = 2 - 3 * I;
    }
    EXPECT(dot_floats(x, y, N) == 9798 - 15352 * I && dot_floats(x, y, 0) == 1);
    EXPECT(dot_doubles(u, v, N) == 10404 - 14948 * I && dot_longs(s, t, N) == 10404 - 14948 * I);
    float complex sums[] = {5, 1}, chain[] = {I, 2, 3};
    add_dot(sums, x, y, N);
    add_dot(0, x, y, 0);
    add_dot(chain + 1, chain, chain, 3);
    EXPECT(sums[1] == 10404 - 14948 * I && chain[2] == 42);
    /* The plain formula loses this infinity. */
    s[40] = u[40] = x[40] = CMPLXF(INFINITY, NAN);
    EXPECT(dot_floats(x, y, N) == CMPLXF(INFINITY, -INFINITY));
    EXPECT(dot_doubles(u, v, N) == CMPLX(INFINITY, -INFINITY));
    EXPECT(dot_longs(s, t, N) == CMPLX(INFINITY, -INFINITY));
    add_dot(sums, x, y, N - 1);
    EXPECT(sums[0] == CMPLXF(INFINITY, -INFINITY));
    x[40] = CMPLXF(INFINITY, INFINITY);
    EXPECT(count_large(x, N) == 1);

    double complex sum = 0;
    long double least = 1000;
#pragma omp parallel for reduction(+ : sum) reduction(min : least)
    for (int i = 0; i < N; i++) {
        sum += v[i];
        least = i + 5 < least ? i + 5 : least;
    }
    EXPECT(sum == N * (2 - 3 * I) && least == 5);
    return 0;
}

int check(void)
{
    RUN(operate);
    RUN(reduce);
    return 0;
}
