/* Operations on types that the IR has no arithmetic for: halves, and integers of odd widths. */
#include "ir/parse/reader.h"

enum { MAX_OPERANDS = 3 };

static unsigned spare_bits(const LlType *type)
{
    return ir_bits(type->ir) - ll_bits(type);
}

IrValue *ll_wrap(LlReader *r, const LlType *type, IrValue *x)
{
    if (!type->odd_bits)
        return x;
    return ir_binary_const(&r->b, IR_AND, x, ir_ones(type->ir) >> spare_bits(type));
}

IrValue *ll_signed(LlReader *r, const LlType *type, IrValue *x)
{
    if (!type->odd_bits)
        return x;
    IrValue *high = ir_binary_const(&r->b, IR_SHL, x, spare_bits(type));
    return ir_binary_const(&r->b, IR_ASHR, high, spare_bits(type));
}

static bool reads_sign(IrOp op)
{
    return op == IR_SDIV || op == IR_SREM || op == IR_ASHR || op == IR_SMIN || op == IR_SMAX ||
           op == IR_ABS;
}

static IrValue *operate_on_odd(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    IrBuilder *b = &r->b;
    IrValue *wide[MAX_OPERANDS];
    for (int i = 0; i < ir_ops[op].arity; i++)
        wide[i] = reads_sign(op) ? ll_signed(r, type, operands[i]) : operands[i];
    if (op == IR_CTTZ)
        wide[0] = ir_binary_const(b, IR_OR, operands[0], (IrBits)1 << type->odd_bits);
    IrValue *result = ir_emit(b, op, type->ir, (uint32_t)ir_ops[op].arity, wide);
    if (op == IR_CTLZ || op == IR_BSWAP)
        result = ir_binary_const(b, op == IR_CTLZ ? IR_SUB : IR_LSHR, result, spare_bits(type));
    return ll_wrap(r, type, result);
}

/* The wider type has digits enough that rounding twice gives what rounding once would. */
static IrValue *operate_on_halves(LlReader *r, IrOp op, IrType type, IrValue *const *operands)
{
    IrType wide_type = ir_with_element(type, op == IR_FMA ? IR_F64 : IR_F32);
    IrValue *wide[MAX_OPERANDS];
    for (int i = 0; i < ir_ops[op].arity; i++)
        wide[i] = ir_cast(&r->b, IR_FPEXT, wide_type, operands[i]);
    IrValue *result = ir_emit(&r->b, op, wide_type, (uint32_t)ir_ops[op].arity, wide);
    return ir_cast(&r->b, IR_FPTRUNC, type, result);
}

IrValue *ll_operate(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands)
{
    bool on_floats = ir_ops[op].form == IR_FORM_FLOAT;
    if (type->odd_bits && !on_floats)
        return operate_on_odd(r, op, type, operands);
    if (ir_element(type->ir) == IR_F16 && on_floats)
        return operate_on_halves(r, op, type->ir, operands);
    IrValue *result = ir_emit(&r->b, op, type->ir, (uint32_t)ir_ops[op].arity, operands);
    bool may_overflow = op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_SHL;
    result->flags = r->flags & (on_floats ? ir_float_flags(op) : may_overflow ? IR_NSW : 0);
    return result;
}

/* Drops lanes from the end, or adds lanes of zero. */
static IrValue *with_lane_count(LlReader *r, IrValue *x, unsigned lanes)
{
    int *picks = ARENA_ARRAY(r->arena, int, lanes);
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = (int)(i < ir_lanes(x->type) ? i : ir_lanes(x->type));
    return ir_shuffle(&r->b, x, ir_const(r->b.function, x->type, 0), lanes, picks);
}

/* Between an integer of odd width and a vector, such as i4 and <4 x i1>. */
static IrValue *bitcast_odd(LlReader *r, const LlType *to, const LlType *from, IrValue *x)
{
    const LlType *odd = to->odd_bits ? to : from, *vector = to->odd_bits ? from : to;
    if (ir_is_vector(odd->ir) || vector->odd_bits ||
        ir_bits(vector->ir) * ir_lanes(vector->ir) != odd->odd_bits)
        LL_FAIL(r, r->b.loc, "a 'bitcast' from %s to %s is not supported", ll_type_name(r, from),
                ll_type_name(r, to));
    unsigned lanes = ir_bits(odd->ir) / ir_bits(vector->ir);
    if (to == odd)
        return ir_cast(&r->b, IR_BITCAST, to->ir, with_lane_count(r, x, lanes));
    x = ir_cast(&r->b, IR_BITCAST, ir_vector(to->ir, lanes), x);
    return with_lane_count(r, x, ir_lanes(to->ir));
}

static IrValue *convert_odd(LlReader *r, IrOp op, const LlType *to, const LlType *from, IrValue *x)
{
    if (op == IR_BITCAST)
        return to == from ? x : bitcast_odd(r, to, from, x);
    bool widens = op == IR_ZEXT || op == IR_SEXT;
    if ((widens && ll_bits(to) <= ll_bits(from)) ||
        (op == IR_TRUNC && ll_bits(to) >= ll_bits(from)))
        LL_FAIL(r, r->b.loc, "'%s' cannot give %s from %s", ir_ops[op].spelling,
                ll_type_name(r, to), ll_type_name(r, from));
    if (op == IR_SEXT || op == IR_SITOFP)
        x = ll_signed(r, from, x);
    return ll_wrap(r, to, ir_cast(&r->b, op, to->ir, x));
}

IrValue *ll_convert(LlReader *r, IrOp op, const LlType *to, const LlType *from, IrValue *x)
{
    IrBuilder *b = &r->b;
    if (op == IR_PTRTOINT && ir_is_int(to->ir)) {
        x = ir_emit(b, op, ir_with_element(to->ir, IR_I64), 1, &x);
        return ll_wrap(r, to, ir_resize(b, to->ir, x, false));
    }
    if (op == IR_INTTOPTR && ir_is_int(from->ir))
        x = ir_resize(b, IR_I64, x, false);
    else if (to->odd_bits || from->odd_bits)
        return convert_odd(r, op, to, from, x);
    return ir_emit(b, op, to->ir, 1, &x);
}

static IrValue *scalar_math(LlReader *r, const char *name, IrType result, uint32_t count,
                            IrValue **operands)
{
    name = arena_format(r->arena, "%s%s", name, operands[0]->type == IR_F64 ? "" : "f");
    for (uint32_t i = 0; i < count; i++)
        if (operands[i]->type == IR_F16)
            operands[i] = ir_cast(&r->b, IR_FPEXT, IR_F32, operands[i]);
    if (ir_is_int(result))
        return ir_resize(&r->b, result, ll_call_library(r, name, IR_I64, count, operands), true);
    IrValue *value = ll_call_library(r, name, operands[0]->type, count, operands);
    return ir_cast(&r->b, IR_FPTRUNC, result, value);
}

IrValue *ll_math(LlReader *r, const char *name, IrType result, uint32_t count,
                 IrValue *const *operands)
{
    if (!ir_is_float(operands[0]->type))
        LL_FAIL(r, r->b.loc, "this operation takes floats");
    IrValue *whole = ir_undef(r->b.function, result);
    for (unsigned lane = 0; lane < ir_lanes(result); lane++) {
        IrValue *scalars[MAX_OPERANDS] = {ll_lane(r, operands[0], lane)};
        for (uint32_t i = 1; i < count; i++)
            scalars[i] = ll_lane(r, operands[i], lane);
        whole =
            ll_with_lane(r, whole, lane, scalar_math(r, name, ir_element(result), count, scalars));
    }
    return whole;
}
