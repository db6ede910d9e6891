/* The exponentials, and the functions that are made from exp(x) - 1.
 *
 *     exp(x) = 2^n exp(r),  where  x = n log 2 + r  and  |r| <= (log 2) / 2
 *
 * None has a cold path, as arguments far out of range are common: a softmax hides its padding under
 * minus infinity. They are clamped to where the result is sure to overflow or vanish. */
#include "math/formula.h"

#include <math.h>

/* The binary logarithms of numbers that round to zero and to infinity. */
static double least_power(const Formula *f)
{
    return -f->bias - (int)f->fraction_bits - 1;
}

static double greatest_power(const Formula *f)
{
    return f->bias + 1.25;
}

/* 2^k, from integers whose low bits hold k plus the bias. */
static IrValue *power_of_two(Formula *f, IrValue *biased)
{
    return from_bits(f, ir_binary_const(&f->b, IR_SHL, biased, f->fraction_bits));
}

/* exp(r) 2^n, where n's offset is twice the bias. 2^n itself may be out of range, but its square
 * root is not. The first product is exact, so the result is rounded once either way. */
static IrValue *scaled_exp(Formula *f, IrValue *r, Whole n)
{
    IrValue *one = number(f, 1);
    IrValue *y = formula_mad(f, formula_polynomial(f, NUMBERS_EXP, r), r, one);
    y = formula_mad(f, y, r, one);
    if (formula_has(f, IR_SCALE))
        return ir_binary(&f->b, IR_SCALE, y, n.value);
    IrValue *half = ir_binary_const(&f->b, IR_LSHR, n.bits, 1);
    y = times(f, y, power_of_two(f, half));
    return times(f, y, power_of_two(f, ir_binary(&f->b, IR_SUB, n.bits, half)));
}

IrValue *formula_wide_exp(Formula *f, Wide x)
{
    IrValue *high = formula_clamp(f, x.high, M_LN2 * least_power(f), M_LN2 * greatest_power(f));
    Whole n = formula_round(f, high, M_LOG2E, 2 * f->bias);
    IrValue *r = formula_reduce(f, high, n.value, NUMBERS_LN2, 1);
    return scaled_exp(f, x.low ? plus(f, r, x.low) : r, n);
}

IrValue *formula_exp(Formula *f, IrValue *const *in)
{
    return formula_wide_exp(f, (Wide){in[0], NULL});
}

IrValue *formula_exp2(Formula *f, IrValue *const *in)
{
    IrValue *x = formula_clamp(f, in[0], least_power(f), greatest_power(f));
    Whole n = formula_round(f, x, 1, 2 * f->bias);
    return scaled_exp(f, times(f, minus(f, x, n.value), number(f, M_LN2)), n);
}

/* (exp(x) - 1) 2^shift, where 2^(n + shift) is a normal number. */
static IrValue *shifted_expm1(Formula *f, IrValue *x, int shift)
{
    Whole n = formula_round(f, x, M_LOG2E, f->bias + shift);
    IrValue *r = formula_reduce(f, x, n.value, NUMBERS_LN2, 1);
    IrValue *tail = formula_polynomial(f, NUMBERS_EXP, r);
    IrValue *small = formula_mad(f, tail, times(f, r, r), r), *power = power_of_two(f, n.bits);
    return formula_mad(f, small, power, minus(f, power, number(f, ldexp(1, shift))));
}

/* Beyond this, exp(-x) is lost beside 1. */
static double saturation(const Formula *f)
{
    return M_LN2 * (f->fraction_bits + 4);
}

IrValue *formula_expm1(Formula *f, IrValue *const *in)
{
    IrValue *x = formula_clamp(f, in[0], -saturation(f), M_LN2 * greatest_power(f));
    IrValue *half = shifted_expm1(f, x, -1);
    /* Halving would cost a subnormal its last bit, and the sum a zero its sign. */
    IrValue *is_tiny = holds(f, magnitude(f, x), IR_LT, 0x1p-60);
    return ir_select(&f->b, is_tiny, x, plus(f, half, half));
}

/* tanh |x| = q / (q + 2), where q = exp(2 |x|) - 1 */
IrValue *formula_tanh(Formula *f, IrValue *const *in)
{
    IrValue *size = formula_clamp(f, magnitude(f, in[0]), -INFINITY, saturation(f) / 2);
    IrValue *q = shifted_expm1(f, plus(f, size, size), 0);
    return formula_flip(f, over(f, q, plus(f, q, number(f, 2))), to_bits(f, in[0]));
}

/* erf |x| = 1 - exp(-y), where y is smooth enough for one polynomial up to where erf rounds to 1 */
IrValue *formula_erf(Formula *f, IrValue *const *in)
{
    IrValue *size = formula_clamp(f, magnitude(f, in[0]), -INFINITY, f->is_double ? 6 : 4);
    IrValue *negated = ir_unary(&f->b, IR_FNEG, size);
    IrValue *y = formula_mad(f, formula_polynomial(f, NUMBERS_ERF, size), negated, negated);
    return ir_binary(&f->b, IR_COPYSIGN, shifted_expm1(f, y, 0), in[0]);
}
