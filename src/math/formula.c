/* The steps that the approximations are made of. */
#include "math/formula.h"

#include "target/instruction.h"

#include <math.h>

enum { LONGEST_CHAIN = 6, MOST_RESULTS = 2 };

static Formula of_type(Formula f, IrType type)
{
    f.type = type;
    f.is_double = ir_element(type) == IR_F64;
    f.ints = ir_with_element(type, f.is_double ? IR_I64 : IR_I32);
    f.fuses = instruction_find(f.target, IR_FMA, type, IR_VOID, 0) != NULL;
    f.fraction_bits = f.is_double ? 52 : 23;
    f.bias = f.is_double ? 1023 : 127;
    return f;
}

Formula formula_before(IrValue *value, const Target *target, Library *library)
{
    return of_type((Formula){ir_builder_before(value), target, .library = library}, value->type);
}

Formula formula_in(const Formula *f, IrType element)
{
    return of_type(*f, ir_with_element(f->type, element));
}

#define NUMBERS(name, type, ...) static const double name##_##type[] = {__VA_ARGS__};
#include "math/coefficients.def"
#undef NUMBERS

Numbers formula_numbers(const Formula *f, NumbersName name)
{
    static const Numbers rows[NUMBERS_COUNT][2] = {
#define NUMBERS(name, type, ...)                                                                   \
    [NUMBERS_##name][IR_##type == IR_F64] = {name##_##type, COUNT_OF(name##_##type)},
#include "math/coefficients.def"
#undef NUMBERS
    };
    return rows[name][f->is_double];
}

bool formula_has(const Formula *f, IrOp op)
{
    return ir_is_vector(f->type) && instruction_find(f->target, op, f->type, IR_VOID, 0);
}

IrValue *formula_mad(Formula *f, IrValue *x, IrValue *y, IrValue *z)
{
    return f->fuses ? ir_emit(&f->b, IR_FMA, f->type, 3, (IrValue *[]){x, y, z})
                    : plus(f, times(f, x, y), z);
}

/* Horner's rule on every `step`th coefficient from `first`. */
static IrValue *horner(Formula *f, Numbers row, unsigned first, unsigned step, IrValue *x)
{
    IrValue *own = number(f, row.items[first]);
    return first + step < row.count ? formula_mad(f, horner(f, row, first + step, step, x), x, own)
                                    : own;
}

/* A long one is two chains, of its even and its odd powers, which the processor overlaps. */
IrValue *formula_polynomial(Formula *f, NumbersName name, IrValue *x)
{
    Numbers row = formula_numbers(f, name);
    if (row.count <= LONGEST_CHAIN)
        return horner(f, row, 0, 1, x);
    IrValue *square = times(f, x, x), *odd = horner(f, row, 1, 2, square);
    return formula_mad(f, odd, x, horner(f, row, 0, 2, square));
}

IrValue *formula_clamp(Formula *f, IrValue *x, double least, double most)
{
    if (isfinite(least))
        x = ir_binary(&f->b, IR_GREATER, number(f, least), x);
    return ir_binary(&f->b, IR_LESSER, number(f, most), x);
}

IrValue *formula_is_tiny(Formula *f, IrValue *x, IrValue *size, double least)
{
    return ir_binary(&f->b, IR_AND, holds(f, x, IR_LT, least), holds(f, size, IR_GT, 0));
}

IrValue *formula_flip(Formula *f, IrValue *x, IrValue *flips)
{
    /* A shift by all but one place has left nothing else. */
    bool is_bare = flips->op == IR_SHL && ir_is_const(flips->operands[1], ir_bits(f->ints) - 1);
    IrValue *sign = is_bare ? flips : ir_binary_const(&f->b, IR_AND, flips, ir_sign_bit(f->ints));
    return from_bits(f, ir_binary(&f->b, IR_XOR, to_bits(f, x), sign));
}

/* Next to a number whose last place is 1, the addition does the rounding. */
Whole formula_round(Formula *f, IrValue *x, double scale, int offset)
{
    IrValue *shift = number(f, ldexp(1.5, (int)f->fraction_bits) + offset);
    IrValue *sum = scale == 1 ? plus(f, x, shift) : formula_mad(f, x, number(f, scale), shift);
    return (Whole){minus(f, sum, shift), to_bits(f, sum)};
}

IrValue *formula_reduce(Formula *f, IrValue *x, IrValue *n, NumbersName name, double scale)
{
    Numbers parts = formula_numbers(f, name);
    for (unsigned i = 0; i < parts.count; i++)
        x = formula_mad(f, n, number(f, -scale * parts.items[i]), x);
    return x;
}

Wide formula_wide_sum(Formula *f, IrValue *x, IrValue *y)
{
    IrValue *sum = plus(f, x, y);
    return (Wide){sum, plus(f, minus(f, x, sum), y)};
}

/* By a mask, which unlike Dekker's product with a constant cannot overflow. */
static Wide halves(Formula *f, IrValue *x)
{
    IrBits kept = ~(IrBits)0 << (f->fraction_bits + 2) / 2;
    IrValue *high = from_bits(f, ir_binary_const(&f->b, IR_AND, to_bits(f, x), kept));
    return (Wide){high, minus(f, x, high)};
}

Wide formula_wide_product(Formula *f, IrValue *x, IrValue *y)
{
    IrValue *product = times(f, x, y), *error = ir_unary(&f->b, IR_FNEG, product);
    if (f->fuses)
        return (Wide){product, formula_mad(f, x, y, error)};
    Wide a = halves(f, x), b = halves(f, y);
    error = formula_mad(f, a.high, b.high, error);
    error = formula_mad(f, a.high, b.low, error);
    error = formula_mad(f, a.low, b.high, error);
    return (Wide){product, formula_mad(f, a.low, b.low, error)};
}

static IrValue *any_lane(IrBuilder *b, IrValue *mask)
{
    unsigned lanes = ir_lanes(mask->type);
    if (lanes == 1)
        return mask;
    IrValue *bits = ir_cast(b, IR_BITCAST, ir_int_type(lanes < 8 ? 8 : lanes), mask);
    return ir_compare(b, IR_NE, bits, ir_const(b->function, bits->type, 0));
}

bool formula_detour(Formula *f, IrValue *mask, Detour *detour)
{
    IrBuilder *b = &f->b;
    IrValue *any = any_lane(b, mask);
    if (!f->library) {
        /* The store keeps the test alive, and is not priced. */
        ir_store(b, ir_undef(b->function, IR_PTR), ir_resize(b, IR_I8, any, false));
        return false;
    }
    /* Within another detour, the block has no end yet. */
    IrBlock *join = b->before ? ir_split_block(b->before) : ir_new_block(b->function, b->block);
    *detour = (Detour){b->block, join, b->before};
    IrBlock *cold = ir_new_block(b->function, NULL);
    cold->cold = true;
    /* Only a branch with one cold side is known to be unlikely. */
    join->cold = !b->before;
    b->before = NULL;
    ir_condbr(b, any, cold, detour->join);
    b->block = cold;
    return true;
}

void formula_rejoin(Formula *f, const Detour *detour, IrValue **values, IrValue *const *instead,
                    unsigned count)
{
    IrBuilder *b = &f->b;
    ir_br(b, detour->join);
    for (unsigned i = 0; i < count; i++) {
        IrValue *phi = ir_phi(detour->join, f->type, b->loc);
        ir_phi_add(phi, values[i], detour->from);
        ir_phi_add(phi, instead[i], b->block);
        values[i] = phi;
    }
    b->block = detour->join;
    b->before = detour->resume;
}

void formula_mend(Formula *f, IrValue *rare, IrValue *const *operands, const IrOp *ops,
                  IrValue **results, unsigned count)
{
    Detour detour;
    if (!formula_detour(f, rare, &detour))
        return;
    IrValue *mended[MOST_RESULTS], *mask = ir_is_vector(f->type) ? rare : NULL;
    for (unsigned i = 0; i < count; i++)
        mended[i] = math_call_libm(f->library, &f->b, ops[i], operands, mask, results[i]);
    formula_rejoin(f, &detour, results, mended, count);
}
