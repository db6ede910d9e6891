/* The functions that --fp=fast approximates, and what it promises for each. */
#include "math/ulps.h"

#include <math.h>

static double over_root(double x)
{
    return 1 / sqrt(x);
}

static long double over_rootl(long double x)
{
    return 1 / sqrtl(x);
}

/* clang-format off */
#define UNARY(f, limit, is_inline, least, most, partner) \
    {#f, limit, is_inline, least, most, f, NULL, f##l, NULL, partner, NULL}
#define BINARY(f, is_inline, least, most) \
    {#f, 4, is_inline, least, most, NULL, f, NULL, f##l, NULL, NULL}
#define INLINE(f, limit, least, most) UNARY(f, limit, true, least, most, NULL)
#define LIBMVEC(f, least, most) UNARY(f, 4, false, least, most, NULL)

const MathFunction math_functions[] = {
    INLINE(exp, 2, -750, 715),
    INLINE(exp2, 4, -1080, 1030),
    INLINE(expm1, 4, -50, 715),
    INLINE(log, 2, 0, 16),
    INLINE(log2, 4, 0, 16),
    INLINE(log10, 4, 0, 16),
    INLINE(log1p, 4, -1, 8),
    BINARY(pow, true, 0, 4),
    INLINE(tanh, 4, -22, 22),
    UNARY(sin, 4, true, -100, 100, "cos"),
    UNARY(cos, 4, true, -100, 100, "sin"),
    INLINE(erf, 4, -7, 7),
    {"rsqrt", 4, true, 0, 16, over_root, NULL, over_rootl, NULL, NULL, NULL}, /* 1 / sqrt(x) */
    INLINE(tan, 4, -100, 100),
    INLINE(asin, 4, -1, 1),
    INLINE(acos, 4, -1, 1),
    INLINE(atan, 4, -20, 20),
    BINARY(atan2, true, -4, 4),
    INLINE(sinh, 4, -715, 715),
    INLINE(cosh, 4, -715, 715),
    INLINE(lgamma, 8, 0, 20),
    {"fmod", 0, true, -100, 100, NULL, fmod, NULL, fmodl, NULL, NULL},
    {"remainder", 0, true, -100, 100, NULL, remainder, NULL, remainderl, NULL, NULL},
    LIBMVEC(asinh, -20, 20),
    LIBMVEC(acosh, 1, 20),
    LIBMVEC(atanh, -1, 1),
    INLINE(exp10, 4, -330, 310),
    LIBMVEC(cbrt, -20, 20),
    BINARY(hypot, true, -4, 4),
    LIBMVEC(erfc, -7, 28),
};
/* clang-format on */

const unsigned math_function_count = COUNT_OF(math_functions);
