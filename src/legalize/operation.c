/* One operation, by the first way that works: in halves if it is too wide; as a row of the table;
 * in terms of other operations; or lane by lane. */
#include "legalize/legalizer.h"

static IrValue *half_of_operand(Legalizer *l, IrValue *x, unsigned which)
{
    return x ? legal_half(l, x, which) : NULL;
}

static IrValue *apply_to_half(Legalizer *l, Operation o, unsigned which)
{
    o.type = ir_vector(o.type, ir_lanes(o.type) / 2);
    o.x = o.op == IR_SPLAT ? o.x : legal_half(l, o.x, which);
    o.y = half_of_operand(l, o.y, which);
    o.z = half_of_operand(l, o.z, which);
    return legal_apply(l, o);
}

static IrValue *apply_to_lane(Legalizer *l, Operation o, unsigned lane)
{
    IrValue *vectors[] = {o.x, o.y, o.z}, *operands[3] = {0};
    uint32_t count = 0;
    for (; count < COUNT_OF(vectors) && vectors[count]; count++)
        operands[count] = legal_extract(l, vectors[count], lane);
    if (o.op == IR_ICMP || o.op == IR_FCMP) {
        IrValue *holds = ir_compare(&l->b, o.predicate, operands[0], operands[1]);
        return ir_resize(&l->b, o.type, holds, true);
    }
    return ir_emit(&l->b, o.op, ir_element(o.type), count, operands);
}

static IrValue *apply_lane_by_lane(Legalizer *l, Operation o)
{
    if (ir_ops[o.op].form == IR_FORM_GROUPED)
        diag_fail(l->scratch->diag, l->b.loc, "target '%s' has no instruction for %s",
                  l->target->name, ir_ops[o.op].spelling);
    IrValue *scalars[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < ir_lanes(o.type); i++)
        scalars[i] = o.op == IR_SPLAT ? o.x : apply_to_lane(l, o, i);
    return legal_from_scalars(l, o.type, scalars);
}

static IrValue *shift_by_one_count(Legalizer *l, Operation o)
{
    unsigned count = 0;
    if (!legal_is_one_count(o.y, &count))
        return NULL;
    unsigned role = o.op == IR_SHL ? ROLE_SHL_BY : o.op == IR_LSHR ? ROLE_LSHR_BY : ROLE_ASHR_BY;
    return count ? LEGAL_TRY(l, role, o.type, IR_VOID, o.x, legal_immediate(l, count)) : o.x;
}

static IrValue *splat(Legalizer *l, IrType type, IrValue *scalar)
{
    if (scalar->op == IR_CONST)
        return legal_const(l, type, scalar->bits);
    IrValue *ints = NULL;
    if (ir_is_int(type) && scalar->op != IR_EXTRACT)
        ints = LEGAL_TRY(l, IR_SPLAT, type, IR_VOID, scalar);
    if (!ints && ir_is_int(type) && scalar->op == IR_LOAD && scalar->block == l->b.block &&
        !(scalar->flags & IR_VOLATILE)) {
        Legalizer there = {l->target, l->scratch, ir_builder_before(scalar)};
        ints = LEGAL_TRY(&there, ROLE_BROADCAST, type, IR_VOID, scalar->operands[0]);
    }
    if (ints)
        return ints;
    IrValue *first = legal_from_scalar(l, sized(type, BLOCK_BYTES), scalar);
    ints = LEGAL_TRY(l, ROLE_BROADCAST, as_ints(type), IR_VOID, first);
    if (ints)
        return legal_view(l, type, ints);
    if (ir_bits(type) < 32 && ir_is_int(type)) {
        IrValue *word = ir_resize(&l->b, IR_I32, scalar, false);
        word = ir_binary_const(&l->b, IR_MUL, word, UINT32_MAX / ir_ones(type));
        return legal_view(l, type, splat(l, sized(IR_I32, register_size(type)), word));
    }
    static const int zeros[MAX_REGISTER_BYTES];
    return legal_shuffle(l, first, first, ir_lanes(type), zeros);
}

static IrValue *round_lanes(Legalizer *l, Operation o)
{
    if (legal_has(l, o.op, o.type))
        return LEGAL_TRY(l, o.op, o.type, IR_VOID, o.x);
    enum { NEAREST = 0, DOWN = 1, UP = 2, TOWARDS_ZERO = 3, AS_SET = 4, QUIETLY = 8 };
    unsigned mode = o.op == IR_FLOOR       ? DOWN
                    : o.op == IR_CEIL      ? UP
                    : o.op == IR_FTRUNC    ? TOWARDS_ZERO
                    : o.op == IR_ROUNDEVEN ? NEAREST
                                           : AS_SET;
    return LEGAL_TRY(l, ROLE_ROUND, o.type, IR_VOID, o.x, legal_immediate(l, mode | QUIETLY));
}

static IrValue *dot_of_bytes(Legalizer *l, Operation o)
{
    unsigned role = o.op == IR_DOT4    ? ROLE_DOT4_ADD
                    : o.op == IR_SDOT4 ? ROLE_SDOT4_ADD
                                       : ROLE_UDOT4_ADD;
    return LEGAL_TRY(l, role, o.type, IR_VOID, legal_const(l, o.type, 0), o.x, o.y);
}

/* Two constant masks are one. A shift of bytes, for one, ends in a mask. */
static IrValue *mask_again(Legalizer *l, Operation o)
{
    const Instruction *row = legal_row_of(l, o.x);
    if (!row || row->op != IR_AND || is_mask(o.type) || o.y->op != IR_CONST ||
        o.x->operands[1]->op != IR_CONST)
        return NULL;
    const IrValue *first = legal_view(l, o.type, o.x->operands[1]);
    uint64_t both[MAX_REGISTER_BYTES];
    for (unsigned i = 0; i < ir_lanes(o.type); i++)
        both[i] = first->lanes[i] & o.y->lanes[i];
    return LEGAL_TRY(l, IR_AND, o.type, IR_VOID, o.x->operands[0],
                     ir_const_lanes(l->b.function, o.type, both));
}

static IrValue *as_instruction(Legalizer *l, Operation o)
{
    IrValue *result = NULL;
    switch (o.op) {
    case IR_SPLAT:
        return splat(l, o.type, o.x);
    case IR_ICMP:
    case IR_FCMP:
        return legal_compare_registers(l, o);
    case IR_SELECT:
        return legal_select_registers(l, o);
    case IR_FMA:
        return LEGAL_TRY(l, IR_FMA, o.type, IR_VOID, o.z, o.x, o.y);
    case IR_MANTISSA: {
        enum { AROUND_ONE = 3, NAN_IF_NEGATIVE = 3 << 2 };
        return LEGAL_TRY(l, o.op, o.type, IR_VOID, o.x,
                         legal_immediate(l, AROUND_ONE | NAN_IF_NEGATIVE));
    }
    case IR_DOT4:
    case IR_SDOT4:
    case IR_UDOT4:
        return dot_of_bytes(l, o);
    case IR_FLOOR:
    case IR_CEIL:
    case IR_FTRUNC:
    case IR_RINT:
    case IR_ROUNDEVEN:
        return round_lanes(l, o);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        result = shift_by_one_count(l, o);
        break;
    case IR_AND:
        result = mask_again(l, o);
        break;
    default:
        break;
    }
    return result ? result : LEGAL_TRY(l, o.op, o.type, o.x->type, o.x, o.y, o.z);
}

/* Where an instruction only doubles or halves the lanes, whole registers go a step at a time. */
static IrValue *resize_in_steps(Legalizer *l, Operation o)
{
    unsigned from = ir_bits(o.x->type), to = ir_bits(o.type);
    bool extends = (o.op == IR_ZEXT || o.op == IR_SEXT) && to > 2 * from && from > 1;
    if ((!extends && (o.op != IR_TRUNC || from <= 2 * to)) ||
        !legal_has(l, ROLE_UPPER_HALF, sized(IR_I8, BLOCK_BYTES)))
        return NULL;
    IrType next = ir_int_type(extends ? 2 * from : from / 2);
    return legal_cast(l, o.op, o.type, legal_cast(l, o.op, next, o.x));
}

IrValue *legal_apply(Legalizer *l, Operation o)
{
    IrValue *result = resize_in_steps(l, o);
    if (!result)
        result = legal_extend_block(l, o);
    if (result)
        return result;
    /* Any other operand is as wide as the first or as the result. */
    if (!legal_fits(l, o.type) || !legal_fits(l, o.x->type)) {
        IrValue *low = apply_to_half(l, o, 0);
        return legal_pair(l, low, o.op == IR_SPLAT ? low : apply_to_half(l, o, 1));
    }
    result = as_instruction(l, o);
    if (!result)
        result = legal_expand(l, o);
    return result ? result : apply_lane_by_lane(l, o);
}

IrValue *legal_binary(Legalizer *l, unsigned op, IrValue *x, IrValue *y)
{
    return legal_apply(l, (Operation){op, x->type, x, legal_view(l, x->type, y), NULL, 0});
}

IrValue *legal_binary_const(Legalizer *l, unsigned op, IrValue *x, IrBits y)
{
    return legal_binary(l, op, x, legal_const(l, x->type, y));
}

IrValue *legal_cast(Legalizer *l, IrOp op, IrType type, IrValue *x)
{
    type = ir_with_element(x->type, type);
    return type == x->type ? x : legal_apply(l, (Operation){.op = op, .type = type, .x = x});
}
