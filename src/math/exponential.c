/* The exponentials, and the functions that are made from exp(x) - 1.
 *
 *     exp(x) = 2^n exp(r),  where  x = n log 2 + r  and  |r| <= (log 2) / 2
 *
 * None has a cold path, as arguments far out of range are common: a softmax hides its padding under
 * minus infinity. They are clamped to where the result is sure to overflow or vanish. */
#include "math/formula.h"

#include "target/instruction.h"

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

/* With AVX-512, a table of 2^(i / 8) in one register spares a double four powers of r. */
enum { ENTRIES = 8 };

static bool has_table(const Formula *f)
{
    return f->is_double && f->target->vector_bits >= ENTRIES * 64 &&
           instruction_find(f->target, ROLE_PERMUTE, IR_I64, IR_VOID, ENTRIES * 8);
}

/* `count` lanes of `x` from `first` on, which repeat if it has fewer. */
static IrValue *lanes_of(Formula *f, IrValue *x, unsigned first, unsigned count)
{
    int picks[MOST_LANES];
    for (unsigned i = 0; i < count; i++)
        picks[i] = (int)((first + i) % ir_lanes(x->type));
    return !ir_is_vector(x->type)       ? ir_splat(&f->b, x, count)
           : count == ir_lanes(x->type) ? x
           : count == 1                 ? ir_extract(&f->b, x, 0)
                                        : ir_shuffle(&f->b, x, NULL, count, picks);
}

/* The entries that `count` lanes of `bits` pick, from `first` on. */
static IrValue *look_up(Formula *f, IrValue *bits, unsigned first, unsigned count)
{
    if (count > ENTRIES) {
        int picks[MOST_LANES];
        for (unsigned i = 0; i < count; i++)
            picks[i] = (int)i;
        IrValue *low = look_up(f, bits, first, count / 2);
        return ir_shuffle(&f->b, low, look_up(f, bits, first + count / 2, count / 2), count, picks);
    }
    uint64_t entries[ENTRIES];
    for (unsigned i = 0; i < ENTRIES; i++)
        entries[i] = (uint64_t)ir_float_bits(IR_F64, formula_numbers(f, NUMBERS_EIGHTHS).items[i]);
    IrValue *table = ir_const_lanes(f->b.function, ir_vector(IR_I64, ENTRIES), entries);
    IrValue *found = ir_binary(&f->b, IR_PERMUTE, table, lanes_of(f, bits, first, ENTRIES));
    return lanes_of(f, found, 0, count);
}

/* As formula_round, to the nearest eighth if there is a table. */
static Whole round_power(Formula *f, IrValue *x, double scale)
{
    if (!has_table(f))
        return formula_round(f, x, scale, 2 * f->bias);
    IrValue *shift = number(f, ldexp(1.5, (int)f->fraction_bits) / ENTRIES);
    IrValue *sum = scale == 1 ? plus(f, x, shift) : formula_mad(f, x, number(f, scale), shift);
    return (Whole){minus(f, sum, shift), to_bits(f, sum)};
}

/* exp(r) 2^n, for the n of round_power. A scalar borrows a register to be scaled in. */
static IrValue *finish_exp(Formula *f, IrValue *r, Whole n)
{
    if (!has_table(f))
        return scaled_exp(f, r, n);
    unsigned lanes = ir_lanes(f->type), least = lanes > 1 ? lanes : 2;
    IrValue *entry = from_bits(f, look_up(f, n.bits, 0, lanes));
    IrValue *y = formula_mad(f, formula_polynomial(f, NUMBERS_EXP_SHORT, r), r, number(f, 1));
    y = formula_mad(f, y, times(f, entry, r), entry);
    y = ir_binary(&f->b, IR_SCALE, lanes_of(f, y, 0, least), lanes_of(f, n.value, 0, least));
    return lanes_of(f, y, 0, lanes);
}

IrValue *formula_wide_exp(Formula *f, Wide x)
{
    IrValue *high = formula_clamp(f, x.high, M_LN2 * least_power(f), M_LN2 * greatest_power(f));
    Whole n = round_power(f, high, M_LOG2E);
    IrValue *r = formula_reduce(f, high, n.value, NUMBERS_LN2, 1);
    return finish_exp(f, x.low ? plus(f, r, x.low) : r, n);
}

IrValue *formula_exp(Formula *f, IrValue *const *in)
{
    return formula_wide_exp(f, (Wide){in[0], NULL});
}

IrValue *formula_exp2(Formula *f, IrValue *const *in)
{
    IrValue *x = formula_clamp(f, in[0], least_power(f), greatest_power(f));
    Whole n = round_power(f, x, 1);
    return finish_exp(f, times(f, minus(f, x, n.value), number(f, M_LN2)), n);
}

IrValue *formula_scaled_exp2(Formula *f, IrValue *r, IrValue *n)
{
    Whole whole = {formula_clamp(f, n, least_power(f) - 1, f->bias + 2), NULL};
    whole.bits = formula_round(f, whole.value, 1, 2 * f->bias).bits;
    return scaled_exp(f, times(f, r, number(f, M_LN2)), whole);
}

IrValue *formula_power_of(Formula *f, long double base, IrValue *x)
{
    long double rate = logl(base);
    double high = f->is_double ? (double)rate : (float)rate, limit = 2 * least_power(f) / high;
    x = formula_clamp(f, x, -fabs(limit), fabs(limit));
    Wide power = formula_wide_product(f, x, number(f, high));
    power.low = formula_mad(f, x, number(f, (double)(rate - high)), power.low);
    return formula_wide_exp(f, power);
}

IrValue *formula_exp10(Formula *f, IrValue *const *in)
{
    return formula_power_of(f, 10, in[0]);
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

/* (exp |x| - 1) / 4, which is finite wherever sinh is. */
static IrValue *quarter_expm1(Formula *f, IrValue *x)
{
    return shifted_expm1(
        f, formula_clamp(f, magnitude(f, x), -INFINITY, M_LN2 * (greatest_power(f) + 1.2)), -2);
}

/* sinh |x| = (q + q / (q + 1)) / 2, where q = exp |x| - 1 */
IrValue *formula_sinh(Formula *f, IrValue *const *in)
{
    IrValue *q = quarter_expm1(f, in[0]), *ratio = over(f, q, plus(f, q, number(f, 0.25)));
    /* Where q has overflowed that is a NaN, which the pick drops. */
    ratio = ir_binary(&f->b, IR_LESSER, ratio, number(f, 1));
    IrValue *size = formula_mad(f, ratio, number(f, 0.5), plus(f, q, q));
    return ir_select(&f->b, holds(f, magnitude(f, in[0]), IR_LT, 0x1p-60), in[0],
                     formula_flip(f, size, to_bits(f, in[0])));
}

IrValue *formula_cosh(Formula *f, IrValue *const *in)
{
    IrValue *quarter = plus(f, quarter_expm1(f, in[0]), number(f, 0.25));
    IrValue *sum = formula_mad(f, quarter, number(f, 2), over(f, number(f, 0.125), quarter));
    /* Rounding may take it below 1, where acosh would fail. */
    return ir_binary(&f->b, IR_GREATER, number(f, 1), sum);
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
