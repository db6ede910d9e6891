/* Every built-in header parses, and its constants have the right values and types. */
#include <assert.h>
#include <float.h>
#include <inttypes.h>
#include <iso646.h>
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <stdnoreturn.h>
#include <string.h>

#define HAS_TYPE(x, type) _Generic(x, type : true, default : false)

static_assert(INT8_MIN == -128 and UINT16_MAX == (uint16_t)-1 and UINT64_MAX + 1 == 0, "ranges");
static_assert(HAS_TYPE(INT32_MIN, int) and HAS_TYPE(UINT64_C(1), uint64_t), "types");
static_assert(HAS_TYPE(SIZE_MAX, size_t) and HAS_TYPE(LLONG_MIN, long long), "types");
static_assert(CHAR_MIN == ((char)-1 < 0 ? -128 : 0), "the sign of char");
static_assert(alignof(max_align_t) == 16 and sizeof(intptr_t) == sizeof NULL, "layout");

#define NDEBUG
#include <assert.h>

int check(void)
{
    assert(false);
    volatile float one = 1;
    if (one + FLT_EPSILON == one or one + FLT_EPSILON / 2 != one)
        return 1;
    if (not isinf(FLT_MAX * (one + FLT_EPSILON)) or not isfinite(DBL_MAX * one))
        return 2;
    if (not isnormal(FLT_MIN * one) or fpclassify(FLT_TRUE_MIN * one) != FP_SUBNORMAL)
        return 3;
    if (not isnan(NAN) or not signbit(-HUGE_VAL) or fabs(cos(M_PI * one) + 1) > DBL_EPSILON)
        return 4;
    if (exp10(2 * one) != 100 or exp10f(one) != 10 or roundeven(2.5 * one) != 2 or
        roundevenf(3.5f * one) != 4)
        return 6;
    if (ilogb(one - 1) != FP_ILOGB0 or ilogb(NAN * one) != FP_ILOGBNAN or not math_errhandling)
        return 7;
    return strlen("four") == 4 and imaxabs(-3) == 3 ? 0 : 5;
}
