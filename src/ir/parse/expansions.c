/* The intrinsics that have no opcode, in terms of those that the IR has. */
#include "ir/parse/reader.h"

#include <math.h>

static IrValue *operate(LlReader *r, IrOp op, const LlType *type, IrValue *x, IrValue *y)
{
    return ll_operate(r, op, type, (IrValue *[]){x, y});
}

static IrValue *constant_like(LlReader *r, const IrValue *x, IrBits bits)
{
    return ir_const(r->b.function, x->type, bits);
}

static IrValue *compare_const(LlReader *r, IrPredicate predicate, IrValue *x, IrBits bits)
{
    return ir_compare(&r->b, predicate, x, constant_like(r, x, bits));
}

static IrValue *bits_of(LlReader *r, IrValue *x)
{
    return ir_cast(&r->b, IR_BITCAST, ir_with_element(x->type, ir_int_type(ir_bits(x->type))), x);
}

static IrBits sign_bit(const LlType *type)
{
    return (IrBits)1 << (ll_bits(type) - 1);
}

static IrValue *is_negative(LlReader *r, const LlType *type, IrValue *x)
{
    return compare_const(r, IR_SIGNED | IR_LT, ll_signed(r, type, x), 0);
}

/* LLVM leaves the choice to fuse open. Not fusing gives the same bits on every target. */
IrValue *ll_multiply_add(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    return operate(r, op, type, ll_operate(r, IR_FMUL, type, operands), operands[2]);
}

/* Equal floats differ at most in the sign of a zero, so their bits can be merged. */
IrValue *ll_extremum_number(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    IrBuilder *b = &r->b;
    IrValue *result = ll_operate(r, op, type, operands);
    if (r->flags & LL_NO_SIGNED_ZEROS)
        return result;
    IrValue *first = bits_of(r, operands[0]);
    IrValue *merged = ir_binary(b, op == IR_FMIN ? IR_OR : IR_AND, first, bits_of(r, operands[1]));
    IrValue *equal = ir_compare(b, IR_EQ, operands[0], operands[1]);
    return ir_select(b, equal, ir_cast(b, IR_BITCAST, type->ir, merged), result);
}

IrValue *ll_extremum(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    IrValue *result = ll_extremum_number(r, op, type, operands);
    if (r->flags & LL_NO_NANS)
        return result;
    IrValue *unordered = ir_compare(&r->b, IR_UNORDERED, operands[0], operands[1]);
    return ir_select(&r->b, unordered, ir_const_float(r->b.function, type->ir, NAN), result);
}

/* The other operand moves by one place and then the rest, so that no count is the whole width. */
IrValue *ll_funnel_shift(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    IrBuilder *b = &r->b;
    unsigned bits = ll_bits(type);
    IrOp opposite = op == IR_SHL ? IR_LSHR : IR_SHL;
    IrValue *kept = operands[op != IR_SHL], *other = operands[op == IR_SHL];
    if (bits == 1)
        return kept;
    IrValue *count = type->odd_bits ? ir_binary_const(b, IR_UREM, operands[2], bits)
                                    : ir_binary_const(b, IR_AND, operands[2], bits - 1);
    IrValue *rest = ir_binary(b, IR_SUB, constant_like(r, count, bits - 1), count);
    other = ir_binary(b, opposite, ir_binary_const(b, opposite, other, 1), rest);
    return ll_wrap(r, type, ir_binary(b, IR_OR, ir_binary(b, op, kept, count), other));
}

/* Reverses the bytes, then swaps the halves of each byte, of each half, and of each quarter. */
IrValue *ll_reverse_bits(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    IrBuilder *b = &r->b;
    IrValue *x = ir_bits(type->ir) > 8 ? ir_unary(b, op, operands[0]) : operands[0];
    for (unsigned span = 4; span > 0 && ll_bits(type) > 1; span /= 2) {
        IrBits low_halves = ~(IrBits)0 / ((1U << span) + 1);
        IrValue *up = ir_binary_const(b, IR_SHL, ir_binary_const(b, IR_AND, x, low_halves), span);
        IrValue *down =
            ir_binary_const(b, IR_AND, ir_binary_const(b, IR_LSHR, x, span), low_halves);
        x = ir_binary(b, IR_OR, up, down);
    }
    return type->odd_bits ? ir_binary_const(b, IR_LSHR, x, ir_bits(type->ir) - type->odd_bits) : x;
}

/* Each class of float is a range of magnitudes, for one sign or for both. */
IrValue *ll_classify(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    IrBuilder *b = &r->b;
    IrBits infinity = ir_float_bits(type->ir, INFINITY), sign = sign_bit(type);
    IrBits normal = infinity & -infinity, quiet = infinity + normal / 2;
    const struct {
        IrBits first, end;
        unsigned positive, negative; /* bits of the second operand */
    } classes[] = {
        {0, 1, 6, 5},
        {1, normal, 7, 4},
        {normal, infinity, 8, 3},
        {infinity, infinity + 1, 9, 2},
        {infinity + 1, quiet, 0, 0},
        {quiet, sign, 1, 1},
    };
    IrValue *bits = bits_of(r, operands[0]);
    IrValue *magnitude = ir_binary_const(b, IR_AND, bits, sign - 1);
    IrValue *result = ir_const(b->function, ir_with_element(type->ir, IR_I1), 0);
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        bool positive = operands[1]->bits >> classes[i].positive & 1;
        bool negative = operands[1]->bits >> classes[i].negative & 1;
        if (!positive && !negative)
            continue;
        IrValue *above = ir_binary_const(b, IR_SUB, positive && negative ? magnitude : bits,
                                         classes[i].first + (positive ? 0 : sign));
        result = ir_binary(b, op, result,
                           compare_const(r, IR_LT, above, classes[i].end - classes[i].first));
    }
    return result;
}

/* With no wider type to compute in, a product is checked by dividing it again. */
static IrValue *widest_product_overflows(LlReader *r, const LlType *type, IrValue *x, IrValue *y,
                                         IrValue *limit)
{
    IrValue *divisor = ir_binary_const(&r->b, IR_UMAX, y, 1);
    IrValue *too_large = ir_compare(&r->b, IR_GT, x, operate(r, IR_UDIV, type, limit, divisor));
    return ir_binary(&r->b, IR_AND, too_large, compare_const(r, IR_NE, y, 0));
}

static IrValue *product_overflows(LlReader *r, const LlType *type, IrValue *x, IrValue *y,
                                  bool is_signed)
{
    IrBuilder *b = &r->b;
    IrBits bias = is_signed ? sign_bit(type) : 0, all_ones = 2 * sign_bit(type) - 1;
    if (2 * ll_bits(type) <= (ir_is_vector(type->ir) ? 64U : 128U)) {
        IrType wide = ir_int_type(2 * ll_bits(type));
        x = ir_resize(b, wide, is_signed ? ll_signed(r, type, x) : x, is_signed);
        y = ir_resize(b, wide, is_signed ? ll_signed(r, type, y) : y, is_signed);
        IrValue *biased = ir_binary_const(b, IR_ADD, ir_binary(b, IR_MUL, x, y), bias);
        return compare_const(r, IR_GT, biased, all_ones);
    }
    if (!is_signed)
        return widest_product_overflows(r, type, x, y, constant_like(r, x, all_ones));
    IrValue *negative = is_negative(r, type, ir_binary(b, IR_XOR, x, y));
    IrValue *limit = ir_binary_const(b, IR_ADD, ir_resize(b, type->ir, negative, false), bias - 1);
    x = ll_operate(r, IR_ABS, type, &x);
    return widest_product_overflows(r, type, x, ll_operate(r, IR_ABS, type, &y), limit);
}

IrValue *ll_overflows_unsigned(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    if (op == IR_MUL)
        return product_overflows(r, type, operands[0], operands[1], false);
    IrValue *left = op == IR_ADD ? ll_operate(r, op, type, operands) : operands[0];
    return ir_compare(&r->b, IR_LT, left, operands[1]);
}

/* A sum overflows if its sign is that of neither term. `x - y = d` is `d + y = x`. */
IrValue *ll_overflows_signed(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    if (op == IR_MUL)
        return product_overflows(r, type, operands[0], operands[1], true);
    IrValue *result = ll_operate(r, op, type, operands);
    IrValue *sum = op == IR_ADD ? result : operands[0];
    IrValue *first = ir_binary(&r->b, IR_XOR, result, operands[0]);
    IrValue *second = ir_binary(&r->b, IR_XOR, sum, operands[1]);
    return is_negative(r, type, ir_binary(&r->b, IR_AND, first, second));
}

/* Takes off no more than is there, and adds no more than there is room for. */
IrValue *ll_saturate_unsigned(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    IrValue *x = operands[0];
    IrValue *room = op == IR_SUB ? x : ir_binary_const(&r->b, IR_XOR, x, 2 * sign_bit(type) - 1);
    return ir_binary(&r->b, op, x, ir_binary(&r->b, IR_UMIN, operands[1], room));
}

IrValue *ll_saturate_signed(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    IrValue *x = operands[0];
    IrValue *limit = ir_select(&r->b, is_negative(r, type, x), constant_like(r, x, sign_bit(type)),
                               constant_like(r, x, sign_bit(type) - 1));
    IrValue *overflows = ll_overflows_signed(r, op, type, operands);
    return ir_select(&r->b, overflows, limit, ll_operate(r, op, type, operands));
}
