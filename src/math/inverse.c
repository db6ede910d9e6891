/* The inverse trigonometric functions. Symmetries bring each to a short polynomial near zero. */
#include "math/formula.h"

#include <math.h>

/* x + x z P(z) */
static IrValue *odd_series(Formula *f, NumbersName name, IrValue *x, IrValue *z)
{
    return formula_mad(f, formula_polynomial(f, name, z), times(f, x, z), x);
}

static IrValue *unless(Formula *f, IrValue *condition, IrValue *otherwise, IrValue *x)
{
    return ir_select(&f->b, condition, otherwise, x);
}

/* The angle of the point (x, y), of which neither is negative. Beyond pi / 8,
 * atan(a / b) = pi / 4 + atan((a - b) / (a + b)), so one division still serves. */
static IrValue *angle_of(Formula *f, IrValue *x, IrValue *y, bool may_be_origin)
{
    IrBuilder *b = &f->b;
    IrValue *low = ir_binary(b, IR_LESSER, x, y), *high = ir_binary(b, IR_GREATER, x, y);
    IrValue *is_far = ir_compare(b, IR_GT, times(f, low, number(f, M_SQRT2 + 1)), high);
    IrValue *divisor = unless(f, is_far, plus(f, high, low), high);
    if (may_be_origin)
        divisor = unless(f, holds(f, high, IR_EQ, 0), number(f, 1), divisor);
    IrValue *t = over(f, unless(f, is_far, minus(f, low, high), low), divisor);
    IrValue *angle = odd_series(f, NUMBERS_ATAN, t, times(f, t, t));
    angle = unless(f, is_far, plus(f, angle, number(f, M_PI_4)), angle);
    return unless(f, ir_compare(b, IR_GT, y, x), minus(f, number(f, M_PI_2), angle), angle);
}

IrValue *formula_atan(Formula *f, IrValue *const *in)
{
    return formula_flip(f, angle_of(f, number(f, 1), magnitude(f, in[0]), false),
                        to_bits(f, in[0]));
}

IrValue *formula_atan2(Formula *f, IrValue *const *in)
{
    IrBuilder *b = &f->b;
    IrValue *x = magnitude(f, in[1]), *y = magnitude(f, in[0]), *angle = angle_of(f, x, y, true);
    IrValue *is_left =
        ir_compare(b, IR_LT | IR_SIGNED, to_bits(f, in[1]), ir_const(b->function, f->ints, 0));
    angle = unless(f, is_left, minus(f, number(f, M_PI), angle), angle);
    angle = formula_flip(f, angle, to_bits(f, in[0]));
    /* Among the subnormals, a ratio may be rounded into the wrong octant. */
    IrValue *size = plus(f, x, y);
    IrValue *rare = holds(f, size, IR_GT | IR_UNORDERED, ldexp(1, f->bias - 1));
    rare = ir_binary(b, IR_OR, rare, formula_is_tiny(f, size, size, ldexp(1, 3 - f->bias)));
    formula_mend(f, rare, in, (IrOp[]){IR_ATAN2}, &angle, 1);
    return angle;
}

/* Up to 1/2 that is asin |x|. Beyond, asin |x| = pi / 2 - 2 asin(sqrt((1 - |x|) / 2)), and it is
 * the second arcsine. */
static IrValue *short_arcsine(Formula *f, IrValue *x, IrValue **is_far)
{
    IrValue *size = magnitude(f, x);
    *is_far = holds(f, size, IR_GT, 0.5);
    IrValue *z = unless(f, *is_far, formula_mad(f, size, number(f, -0.5), number(f, 0.5)),
                        times(f, size, size));
    return odd_series(f, NUMBERS_ASIN, unless(f, *is_far, ir_unary(&f->b, IR_SQRT, z), size), z);
}

IrValue *formula_asin(Formula *f, IrValue *const *in)
{
    IrValue *is_far = NULL, *angle = short_arcsine(f, in[0], &is_far);
    angle = unless(f, is_far, formula_mad(f, angle, number(f, -2), number(f, M_PI_2)), angle);
    return formula_flip(f, angle, to_bits(f, in[0]));
}

IrValue *formula_acos(Formula *f, IrValue *const *in)
{
    IrValue *is_far = NULL, *angle = short_arcsine(f, in[0], &is_far);
    angle = formula_flip(f, angle, to_bits(f, in[0]));
    IrValue *start = unless(f, holds(f, in[0], IR_LT, 0), number(f, M_PI), number(f, 0));
    return unless(f, is_far, formula_mad(f, angle, number(f, 2), start),
                  minus(f, number(f, M_PI_2), angle));
}
