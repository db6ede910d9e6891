/* The logarithm of the gamma function, for positive numbers. With u = log x it is
 *
 *     (x - 1) (x - 2) / P(u)                   up to 8, which keeps its two zeros exact
 *     (x - 1/2) (u - 1) + c + Q(1 / x^2) / x   beyond, by Stirling's series */
#include "math/formula.h"

#include <math.h>

/* From 1/2 on. */
static IrValue *log_gamma(Formula *f, IrValue *x)
{
    IrBuilder *b = &f->b;
    IrValue *u = formula_log(f, &x), *one = number(f, 1), *is_near = holds(f, x, IR_LT, 8);
    /* This order gives both zeros a plus sign. */
    IrValue *zeros = plus(f, times(f, minus(f, x, one), minus(f, x, number(f, 2))), number(f, 0));
    IrValue *ratio = over(f, ir_select(b, is_near, zeros, one),
                          ir_select(b, is_near, formula_polynomial(f, NUMBERS_GAMMA, u), x));
    IrValue *tail = formula_mad(f, formula_polynomial(f, NUMBERS_STIRLING, times(f, ratio, ratio)),
                                ratio, number(f, (double)(logl(2 * M_PIl) - 1) / 2));
    IrValue *far = formula_mad(f, minus(f, x, number(f, 0.5)), minus(f, u, one), tail);
    return ir_select(b, is_near, ratio, far);
}

/* A small number goes by gamma(x) = gamma(x + 1) / x. */
IrValue *formula_lgamma(Formula *f, IrValue *const *in)
{
    IrBuilder *b = &f->b;
    IrValue *x = in[0], *is_small = holds(f, x, IR_LT, 0.5);
    IrValue *result = log_gamma(f, ir_select(b, is_small, plus(f, x, number(f, 1)), x));
    Detour detour;
    if (formula_detour(f, is_small, &detour)) {
        IrValue *lowered = ir_select(b, is_small, minus(f, result, formula_log(f, in)), result);
        formula_rejoin(f, &detour, &result, &lowered, 1);
    }
    IrValue *rare = ir_binary(b, IR_OR, holds(f, x, IR_LE | IR_UNORDERED, 0),
                              holds(f, x, IR_GT, ldexp(1, f->bias - 16)));
    formula_mend(f, rare, in, (IrOp[]){IR_LGAMMA}, &result, 1);
    return result;
}
