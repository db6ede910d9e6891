/* hypot, and division by a square root without the divider. With an estimate y of 1 / sqrt x,
 *
 *     1 / sqrt x = y / sqrt(1 - e) = y (1 + e / 2 + 3 e^2 / 8 + 5 e^3 / 16 + ...),  e = 1 - x y y
 *
 * and each term is worth 13 bits. */
#include "math/formula.h"

#include <math.h>

/* A scalar borrows a register, so that it gets the bits of a lane. */
static IrValue *estimate(Formula *f, IrValue *x)
{
    if (ir_is_vector(f->type))
        return ir_unary(&f->b, IR_ROOT_ESTIMATE, x);
    return ir_extract(&f->b, ir_unary(&f->b, IR_ROOT_ESTIMATE, ir_splat(&f->b, x, 2)), 0);
}

IrValue *formula_over_root(Formula *f, IrValue *const *in)
{
    IrValue *y = estimate(f, in[1]), *series = number(f, 0.5);
    IrValue *e = formula_mad(f, ir_unary(&f->b, IR_FNEG, times(f, in[1], y)), y, number(f, 1));
    /* For zero and infinity the estimate is exact and e is a NaN, which the pick drops. */
    e = ir_binary(&f->b, IR_LESSER, e, number(f, 1));
    if (f->is_double)
        series =
            formula_mad(f, formula_mad(f, e, number(f, 5.0 / 16), number(f, 3.0 / 8)), e, series);
    y = formula_mad(f, times(f, y, series), e, y);
    return in[0] == number(f, 1) ? y : times(f, in[0], y);
}

IrValue *formula_hypot(Formula *f, IrValue *const *in)
{
    IrValue *sum = formula_mad(f, in[0], in[0], times(f, in[1], in[1]));
    IrValue *result = ir_unary(&f->b, IR_SQRT, sum);
    IrValue *size = plus(f, magnitude(f, in[0]), magnitude(f, in[1]));
    IrValue *rare = ir_binary(&f->b, IR_OR, holds(f, sum, IR_GE | IR_UNORDERED, INFINITY),
                              formula_is_tiny(f, sum, size, ldexp(1, 4 - f->bias)));
    formula_mend(f, rare, in, (IrOp[]){IR_HYPOT}, &result, 1);
    return result;
}
