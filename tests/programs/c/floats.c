#include "expect.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

static int literals(void)
{
    EXPECT(HAS_TYPE(1., double) && HAS_TYPE(.5f, float) && HAS_TYPE(1e3F, float));
    EXPECT(0x1.8p1 == 3 && 0x.8p0f == 0.5 && 1e-2 == 0.01 && 09.5 == 9.5 && 0.1f != 0.1);
    /* Rounding to double first would give 1. */
    EXPECT(1.00000005960464477539062500000001f == 1 + FLT_EPSILON);
    return 0;
}

static int conversions(void)
{
    EXPECT(!signbit((float)(int)OPAQUE(-0.5f)) && !signbit((double)(long)OPAQUE(-0.0)));
    EXPECT((int)OPAQUE(-2.9) == -2 && (uint8_t)OPAQUE(255.9f) == 255);
    EXPECT((uint64_t)OPAQUE(1e19) == 10000000000000000000u && (double)OPAQUE(UINT64_MAX) == 0x1p64);
    EXPECT((float)OPAQUE(16777217) == 16777216 && OPAQUE(16777217) == 16777216.0f);
    EXPECT(HAS_TYPE(1L + 1.0f, float) && HAS_TYPE(1.0f * 1.0, double));
    float sum = OPAQUE(1.0f);
    EXPECT((sum += 0x1p-24 + 0x1p-50) == 1 + FLT_EPSILON && sum++ > 1 && sum == 2);
    return 0;
}

static int special_values(void)
{
    double nan = OPAQUE(NAN), zero = OPAQUE(0.0);
    EXPECT(nan != nan && !(nan == nan) && !(nan < 1) && !(nan >= 1) && nan && !!nan);
    EXPECT(signbit(-zero) && !signbit(0 - zero) && signbit(-0.0f) && 1 / -zero == -INFINITY);
    EXPECT(isnan(nan) && !isnan(zero) && isinf(1 / zero) && !isinf(nan) && !isfinite(nan));
    EXPECT(isnormal(OPAQUE(FLT_MIN)) && !isnormal(OPAQUE(FLT_MIN) / 2) && !isnormal(zero));
    EXPECT(fpclassify(nan) == FP_NAN && fpclassify(-1 / zero) == FP_INFINITE);
    EXPECT(fpclassify(zero) == FP_ZERO && fpclassify(OPAQUE(1e-40f)) == FP_SUBNORMAL);
    EXPECT(fpclassify(OPAQUE(1e-40)) == FP_NORMAL && __builtin_isinf_sign(-1 / zero) == -1);
    EXPECT(isunordered(nan, 1) && !islessgreater(nan, 1) && isless(zero, 1) && !isgreater(nan, 0));
    return 0;
}

static int halves(void)
{
    _Float16 one = OPAQUE(1), tiny = OPAQUE(0x1p-11f), large = OPAQUE(60000);
    EXPECT(sizeof(one + one) == 2 && HAS_TYPE(one + 1, _Float16) && HAS_TYPE(one + 1.0f, float));
    /* A result stays a float until it is stored or cast to _Float16. */
    EXPECT(one + tiny + tiny == 1 + 0x1p-10 && (large + large) / 2 == large);
    EXPECT((_Float16)(one + tiny) == 1 && (float)(one + tiny) == 1 + 0x1p-11);
    _Float16 sum = one;
    sum += tiny;
    sum += tiny;
    EXPECT(sum == 1 && -sum == -1 && ++sum == 2 && !!tiny && 1.5f16 == 1.5);
    EXPECT((OPAQUE(1) ? one + tiny : one) > 1 && one * 2049 == 2049);
    EXPECT((_Float16)OPAQUE(1 + 0x1p-11 + 0x1p-40) == 1 + 0x1p-10 && (int)large == 60000);
    return 0;
}

static const double root = 1.5 * 2 - 1.0 / 4;

static int library(void)
{
    double x = OPAQUE(-2.5), whole = 0;
    int exponent = 0;
    EXPECT(fabs(x) == 2.5 && floor(x) == -3 && ceilf(x) == -2 && trunc(x) == -2 && rint(x) == -2);
    EXPECT(round(x) == -3 && lround(x) == -3 && sqrtf(x * x) == 2.5f && copysign(1, x) == -1);
    EXPECT(fmin(x, NAN) == x && fmaxf(x, 1) == 1 && fma(x, 2, 1) == -4 && root == 2.75);
    EXPECT(pow(x, 2) == 6.25 && __builtin_fmod(x, 2) == -0.5 && __builtin_fabsf(-1) == 1);
    EXPECT(modf(x, &whole) == -0.5 && whole == -2 && frexp(x, &exponent) == -0.625 && exponent == 2);
    double (*function)(double) = OPAQUE(1) ? fabs : floor;
    EXPECT(function(x) == 2.5);
    return 0;
}

int check(void)
{
    RUN(literals);
    RUN(conversions);
    RUN(special_values);
    RUN(halves);
    RUN(library);
    return 0;
}
