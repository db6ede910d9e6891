/* Sine, cosine, tangent and remainders. A multiple of pi is taken off in parts (Cody and Waite),
 * which keeps enough bits even beside a zero of the function. Larger arguments are left to libm. */
#include "math/formula.h"

#include <math.h>

/* x - n * scale * pi. Without fusing, each product must be exact by itself. */
static IrValue *reduce(Formula *f, IrValue *x, IrValue *n, double scale)
{
    return formula_reduce(f, x, n, f->fuses ? NUMBERS_PI : NUMBERS_PI_SHORT, scale);
}

static void mend(Formula *f, IrValue *x, const IrOp *ops, IrValue **results, unsigned count)
{
    double limit = f->is_double ? 0x1p23 : f->fuses ? 0x1p17 : 0x1p12;
    formula_mend(f, holds(f, magnitude(f, x), IR_GT, limit), &x, ops, results, count);
}

/* 1 + z P(z) */
static IrValue *series(Formula *f, NumbersName name, IrValue *z)
{
    return formula_mad(f, formula_polynomial(f, name, z), z, number(f, 1));
}

/* Bit `place` of each lane, at its top. */
static IrValue *to_top(Formula *f, IrValue *bits, unsigned place)
{
    return ir_binary_const(&f->b, IR_SHL, bits, ir_bits(f->ints) - 1 - place);
}

/* `op` of x, given that it is (-1)^k sin(x - n pi), where k is in the low bits of `parity`. */
static IrValue *by_half_turns(Formula *f, IrOp op, IrValue *x, IrValue *n, IrValue *parity)
{
    IrValue *r = reduce(f, x, n, 1);
    IrValue *result = times(f, series(f, NUMBERS_SIN_WIDE, times(f, r, r)),
                            formula_flip(f, r, to_top(f, parity, 0)));
    /* Rounding may take it past 1, where a caller's sqrt(1 - s * s) would fail. */
    result = formula_clamp(f, result, -1, 1);
    mend(f, x, &op, &result, 1);
    return result;
}

IrValue *formula_sin(Formula *f, IrValue *const *in)
{
    Whole n = formula_round(f, in[0], M_1_PI, 0);
    return by_half_turns(f, IR_SIN, in[0], n.value, n.bits);
}

/* cos x = (-1)^k sin(x - (k - 1/2) pi) */
IrValue *formula_cos(Formula *f, IrValue *const *in)
{
    IrValue *half = number(f, 0.5);
    Whole k = formula_round(f, formula_mad(f, in[0], number(f, M_1_PI), half), 1, 0);
    return by_half_turns(f, IR_COS, in[0], minus(f, k.value, half), k.bits);
}

static IrValue *is_even(Formula *f, Whole n)
{
    return ir_compare(&f->b, IR_EQ, ir_binary_const(&f->b, IR_AND, n.bits, 1),
                      ir_const(f->b.function, f->ints, 0));
}

/* By quarter turns: each odd one exchanges the two short polynomials. */
void formula_sincos(Formula *f, IrValue *x, IrValue *results[2])
{
    IrBuilder *b = &f->b;
    Whole n = formula_round(f, x, M_2_PI, 0);
    IrValue *r = reduce(f, x, n.value, 0.5), *z = times(f, r, r);
    IrValue *sine = times(f, series(f, NUMBERS_SIN, z), r), *cosine = series(f, NUMBERS_COS, z);
    IrValue *keeps = is_even(f, n);
    results[0] = formula_flip(f, ir_select(b, keeps, sine, cosine), to_top(f, n.bits, 1));
    results[1] = formula_flip(f, ir_select(b, keeps, cosine, sine),
                              to_top(f, ir_binary_const(b, IR_ADD, n.bits, 1), 1));
    mend(f, x, (IrOp[]){IR_SIN, IR_COS}, results, 2);
}

/* An odd quarter turn gives -1 / tan r. */
IrValue *formula_tan(Formula *f, IrValue *const *in)
{
    IrBuilder *b = &f->b;
    Whole n = formula_round(f, in[0], M_2_PI, 0);
    IrValue *r = reduce(f, in[0], n.value, 0.5), *z = times(f, r, r);
    IrValue *t = formula_mad(f, formula_polynomial(f, NUMBERS_TAN, z), times(f, r, z), r);
    IrValue *result = ir_select(b, is_even(f, n), t, over(f, number(f, -1), t));
    mend(f, in[0], (IrOp[]){IR_TAN}, &result, 1);
    return result;
}

/* Exact, by a fused product. The rounded quotient is one too great at worst. */
IrValue *formula_fmod(Formula *f, IrValue *const *in)
{
    IrBuilder *b = &f->b;
    IrValue *x = magnitude(f, in[0]), *y = magnitude(f, in[1]);
    IrValue *quotient = ir_unary(b, IR_FTRUNC, over(f, x, y));
    IrValue *rest = formula_mad(f, ir_unary(b, IR_FNEG, quotient), y, x);
    IrValue *rare =
        ir_binary(b, IR_OR, ir_compare(b, IR_UNORDERED, rest, rest),
                  holds(f, quotient, IR_GT, f->fuses ? ldexp(1, (int)f->fraction_bits) : 1));
    rest = ir_select(b, holds(f, rest, IR_LT, 0), plus(f, rest, y), rest);
    IrValue *result = ir_binary(b, IR_COPYSIGN, rest, in[0]);
    formula_mend(f, rare, in, (IrOp[]){IR_FMOD}, &result, 1);
    return result;
}

/* Exact too, so a quotient that was rounded to the wrong side of a half leaves too great a rest. */
IrValue *formula_remainder(Formula *f, IrValue *const *in)
{
    IrBuilder *b = &f->b;
    IrValue *x = magnitude(f, in[0]), *y = magnitude(f, in[1]);
    IrValue *quotient = formula_round(f, over(f, x, y), 1, 0).value;
    IrValue *rest = formula_mad(f, ir_unary(b, IR_FNEG, quotient), y, x);
    IrValue *is_right =
        ir_binary(b, IR_AND, ir_compare(b, IR_LE, magnitude(f, plus(f, rest, rest)), y),
                  holds(f, quotient, IR_LE, f->fuses ? ldexp(1, (int)f->fraction_bits - 2) : 1));
    IrValue *result = formula_flip(f, rest, to_bits(f, in[0]));
    formula_mend(f, ir_binary_const(b, IR_XOR, is_right, 1), in, (IrOp[]){IR_REMAINDER}, &result,
                 1);
    return result;
}
