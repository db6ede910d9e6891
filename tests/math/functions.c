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
    LIBMVEC(tan, -100, 100),
    LIBMVEC(asin, -1, 1),
    LIBMVEC(acos, -1, 1),
    LIBMVEC(atan, -20, 20),
    BINARY(atan2, false, -4, 4),
    LIBMVEC(sinh, -715, 715),
    LIBMVEC(cosh, -715, 715),
    LIBMVEC(asinh, -20, 20),
    LIBMVEC(acosh, 1, 20),
    LIBMVEC(atanh, -1, 1),
    LIBMVEC(exp10, -330, 310),
    LIBMVEC(cbrt, -20, 20),
    BINARY(hypot, false, -4, 4),
    LIBMVEC(erfc, -7, 28),
};
/* clang-format on */

const unsigned math_function_count = COUNT_OF(math_functions);
