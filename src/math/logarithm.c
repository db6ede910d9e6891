/* The logarithms, and pow.
 *
 *     log x = e log 2 + log(1 + m),  where  x = 2^e (1 + m)  and  -1/4 <= m < 1/2
 *
 * For zero, infinity and what has no logarithm, e or m is an infinity or a NaN, and the sum carries
 * that through. So only the splitting needs a cold path, and that path makes no call. */
#include "math/formula.h"

#include <math.h>

typedef struct {
    IrValue *exponent, *m;
} Split;

static double least_normal(const Formula *f)
{
    return ldexp(1, 1 - f->bias);
}

/* The lanes that are not positive, normal and finite. */
static IrValue *is_irregular(Formula *f, IrValue *x)
{
    IrBuilder *b = &f->b;
    if (f->is_double && !f->fuses) /* the oldest processors cannot compare such integers */
        return ir_binary(b, IR_OR, holds(f, x, IR_LT, least_normal(f)),
                         holds(f, x, IR_GE | IR_UNORDERED, INFINITY));
    /* The addition takes the regular numbers to the least signed integers. */
    IrBits move = ir_sign_bit(f->ints) - ir_float_bits(f->type, least_normal(f));
    IrValue *last = ir_const(b->function, f->ints, ir_float_bits(f->type, INFINITY) - 1 + move);
    return ir_compare(b, IR_GT | IR_SIGNED, ir_binary_const(b, IR_ADD, to_bits(f, x), move), last);
}

/* Of integers that are not negative. Few targets convert those of 64 bits, so they are put in the
 * fraction of a number whose last place is 1. */
static IrValue *float_less(Formula *f, IrValue *ints, int less)
{
    double unit = ldexp(1, (int)f->fraction_bits);
    IrValue *sum = ir_binary_const(&f->b, IR_OR, ints, ir_float_bits(f->type, unit));
    return minus(f, from_bits(f, sum), number(f, unit + less));
}

static Split split_regular(Formula *f, IrValue *x)
{
    IrBuilder *b = &f->b;
    IrBits start = ir_float_bits(f->type, 0.75), unit = (IrBits)1 << f->fraction_bits;
    IrValue *moved = ir_binary_const(b, IR_SUB, to_bits(f, x), start);
    IrValue *near_one =
        ir_binary_const(b, IR_ADD, ir_binary_const(b, IR_AND, moved, unit - 1), start);
    IrValue *m = minus(f, from_bits(f, near_one), number(f, 1));
    if (!f->is_double) {
        IrValue *exponent = ir_binary_const(b, IR_ASHR, moved, f->fraction_bits);
        return (Split){ir_cast(b, IR_SITOFP, f->type, exponent), m};
    }
    moved = ir_binary_const(b, IR_ADD, to_bits(f, x), ir_float_bits(f->type, 1) - start);
    return (Split){float_less(f, ir_binary_const(b, IR_LSHR, moved, f->fraction_bits), f->bias), m};
}

static Split split_irregular(Formula *f, IrValue *x)
{
    IrBuilder *b = &f->b;
    IrValue *is_small = holds(f, x, IR_LT, least_normal(f));
    IrValue *raised = times(f, x, number(f, ldexp(1, (int)f->fraction_bits)));
    Split s = split_regular(f, ir_select(b, is_small, raised, x));
    IrValue *lowered = minus(f, s.exponent, number(f, f->fraction_bits));
    IrValue *e = ir_select(b, is_small, lowered, s.exponent);
    e = ir_select(b, holds(f, x, IR_LT, INFINITY), e, x);
    e = ir_select(b, holds(f, x, IR_EQ, 0), number(f, -INFINITY), e);
    return (Split){ir_select(b, holds(f, x, IR_LT, 0), number(f, NAN), e), s.m};
}

static Split split_by_instructions(Formula *f, IrValue *x)
{
    IrValue *near_one = ir_unary(&f->b, IR_MANTISSA, x);
    IrValue *exponent = ir_unary(&f->b, IR_LOGB, x);
    return (Split){minus(f, exponent, ir_unary(&f->b, IR_LOGB, near_one)),
                   minus(f, near_one, number(f, 1))};
}

static Split split(Formula *f, IrValue *x)
{
    if (formula_has(f, IR_MANTISSA))
        return split_by_instructions(f, x);
    Split s = split_regular(f, x);
    Detour detour;
    if (!formula_detour(f, is_irregular(f, x), &detour))
        return s;
    Split careful = split_irregular(f, x);
    IrValue *both[] = {s.exponent, s.m};
    formula_rejoin(f, &detour, both, (IrValue *[]){careful.exponent, careful.m}, COUNT_OF(both));
    return (Split){both[0], both[1]};
}

/* A double would take over twenty powers of m, which is slower than a division:
 * log(1 + m) = 2 atanh s, where s = m / (2 + m), and so 2 s = m - s m. */
static IrValue *log_near_one(Formula *f, IrValue *m)
{
    if (!f->is_double) {
        IrValue *tail = formula_polynomial(f, NUMBERS_LOG, m);
        return formula_mad(f, tail, times(f, m, m), m);
    }
    IrValue *s = over(f, m, plus(f, m, number(f, 2))), *square = times(f, s, s);
    IrValue *tail = formula_polynomial(f, NUMBERS_LOG, square);
    return formula_mad(f, formula_mad(f, tail, square, ir_unary(&f->b, IR_FNEG, m)), s, m);
}

/* e log 2 + y. The float nearest to log 2 happens to be close enough by itself. */
static IrValue *add_octaves(Formula *f, IrValue *e, IrValue *y)
{
    if (!f->is_double && f->fuses)
        return formula_mad(f, e, number(f, M_LN2), y);
    Numbers ln2 = formula_numbers(f, NUMBERS_LN2);
    y = formula_mad(f, e, number(f, ln2.items[1]), y);
    return formula_mad(f, e, number(f, ln2.items[0]), y);
}

IrValue *formula_log(Formula *f, IrValue *const *in)
{
    Split s = split(f, in[0]);
    return add_octaves(f, s.exponent, log_near_one(f, s.m));
}

IrValue *formula_log2(Formula *f, IrValue *const *in)
{
    Split s = split(f, in[0]);
    return formula_mad(f, log_near_one(f, s.m), number(f, M_LOG2E), s.exponent);
}

IrValue *formula_log10(Formula *f, IrValue *const *in)
{
    Split s = split(f, in[0]);
    IrValue *y = times(f, log_near_one(f, s.m), number(f, M_LOG10E));
    return formula_mad(f, s.exponent, number(f, M_LN2 * M_LOG10E), y);
}

/* log(1 + x) = log u + (what u = 1 + x has lost of x) / u */
IrValue *formula_log1p(Formula *f, IrValue *const *in)
{
    IrValue *x = in[0], *one = number(f, 1), *u = plus(f, x, one);
    Split s = split(f, u);
    IrValue *lost = over(f, minus(f, x, minus(f, u, one)), u);
    /* Where the logarithm is infinite that is a NaN, which the pick drops. */
    lost = ir_binary(&f->b, IR_GREATER, lost, number(f, -1));
    IrValue *y = add_octaves(f, s.exponent, plus(f, log_near_one(f, s.m), lost));
    return ir_binary(&f->b, IR_COPYSIGN, y, x);
}

/* m / (2 + m) */
static Wide wide_ratio(Formula *f, IrValue *m)
{
    IrValue *reciprocal = over(f, number(f, 1), plus(f, m, number(f, 2)));
    IrValue *s = times(f, m, reciprocal), *rest = formula_mad(f, s, number(f, -2), m);
    if (f->fuses) {
        rest = formula_mad(f, ir_unary(&f->b, IR_FNEG, s), m, rest);
    } else {
        Wide product = formula_wide_product(f, s, m);
        rest = minus(f, minus(f, rest, product.high), product.low);
    }
    return (Wide){s, times(f, rest, reciprocal)};
}

/* atanh s = s + s^3 / 3 + s^5 P(s^2), with the first two terms in twice the precision. */
static Wide wide_atanh(Formula *f, Wide s)
{
    Numbers third = formula_numbers(f, NUMBERS_THIRD);
    Wide square = formula_wide_product(f, s.high, s.high);
    Wide cube = formula_wide_product(f, square.high, s.high);
    Wide term = formula_wide_product(f, cube.high, number(f, third.items[0]));
    IrValue *z = square.high, *tail = formula_polynomial(f, NUMBERS_POW, z);
    /* The slope of atanh is 1 + z + z^2 and so on. */
    IrValue *low = formula_mad(f, formula_mad(f, z, z, z), s.low, s.low);
    low = formula_mad(f, formula_mad(f, square.low, s.high, cube.low), number(f, 1.0 / 3), low);
    Wide sum = formula_wide_sum(f, s.high, term.high);
    low = plus(f, plus(f, low, term.low), sum.low);
    tail = formula_mad(f, tail, z, number(f, third.items[1]));
    return (Wide){sum.high, formula_mad(f, tail, cube.high, low)};
}

/* Half of log x, which is what atanh gives. An error in it is multiplied by up to the log of the
 * largest number, so it needs that many more bits. */
static Wide wide_half_log(Formula *f, Split s)
{
    Numbers ln2 = formula_numbers(f, NUMBERS_LN2);
    Wide near = wide_atanh(f, wide_ratio(f, s.m));
    Wide sum = formula_wide_sum(f, times(f, s.exponent, number(f, ln2.items[0] / 2)), near.high);
    IrValue *low = formula_mad(f, s.exponent, number(f, ln2.items[1] / 2), near.low);
    return formula_wide_sum(f, sum.high, plus(f, low, sum.low));
}

/* For a float, log2 x as a double is that precise with a short polynomial. */
static IrValue *log2_as_double(const Formula *single, Split s)
{
    Formula f = formula_in(single, IR_F64);
    IrValue *m = ir_cast(&f.b, IR_FPEXT, f.type, s.m), *t = over(&f, m, plus(&f, m, number(&f, 2)));
    return formula_mad(&f, formula_polynomial(&f, NUMBERS_LOG2_SHORT, times(&f, t, t)), t,
                       ir_cast(&f.b, IR_FPEXT, f.type, s.exponent));
}

/* Both set `*size` to about the logarithm of the result. */
static IrValue *power_of_double(Formula *f, Wide half, IrValue *y, IrValue **size)
{
    IrValue *twice = plus(f, y, y);
    Wide power = formula_wide_product(f, half.high, twice);
    power.low = formula_mad(f, half.low, twice, power.low);
    *size = power.high;
    return formula_wide_exp(f, power);
}

static IrValue *power_of_float(Formula *f, IrValue *log2, IrValue *y, IrValue **size)
{
    Formula wide = formula_in(f, IR_F64);
    IrValue *power = times(&wide, log2, ir_cast(&wide.b, IR_FPEXT, wide.type, y));
    IrValue *n = formula_round(&wide, power, 1, 0).value;
    IrValue *r = ir_cast(&f->b, IR_FPTRUNC, f->type, minus(&wide, power, n));
    return formula_scaled_exp2(f, r, *size = ir_cast(&f->b, IR_FPTRUNC, f->type, n));
}

/* exp(y log x). A base that is the same in all lanes has its logarithm taken where it is made,
 * which in a loop is before it. */
IrValue *formula_pow(Formula *f, IrValue *const *in)
{
    IrBuilder *b = &f->b;
    IrValue *x = in[0], *y = in[1], *size = NULL;
    bool is_number = x->op == IR_CONST && ir_is_const(x, ir_const_lane(x, 0));
    double base = is_number ? ir_float_value(ir_element(x->type), ir_const_lane(x, 0)) : 0;
    if (base > 0 && base != 1 && isfinite(base))
        return formula_power_of(f, base, y);
    Formula early = *f;
    if (x->op == IR_SPLAT && x->block != b->block)
        early.b = (IrBuilder){b->function, x->block, x->next, b->loc};
    Split s =
        formula_has(f, IR_MANTISSA) ? split_by_instructions(&early, x) : split_regular(&early, x);
    IrValue *result = f->is_double ? power_of_double(f, wide_half_log(&early, s), y, &size)
                                   : power_of_float(f, log2_as_double(&early, s), y, &size);

    /* Past this the low part is no longer small. It also catches a `y` that is not finite. */
    IrValue *is_huge = holds(f, magnitude(f, size), IR_GT | IR_UNORDERED, 0x1p16);
    IrValue *rare = ir_binary(b, IR_OR, is_irregular(&early, x), is_huge);
    /* A base of zero is common: think of the distance between equal numbers. */
    IrValue *vanishes = ir_compare(b, IR_EQ, to_bits(f, x), ir_const(b->function, f->ints, 0));
    vanishes = ir_binary(b, IR_AND, vanishes, holds(f, y, IR_GT, 0));
    rare = ir_binary(b, IR_AND, rare, ir_binary_const(b, IR_XOR, vanishes, 1));
    result = ir_select(b, vanishes, number(f, 0), result);
    formula_mend(f, rare, in, (IrOp[]){IR_POW}, &result, 1);
    return result;
}
