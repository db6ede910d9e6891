/* A 128-bit sum of narrower numbers. One field adds them in 64 bits, and one their upper halves,
 * which says how often the first has wrapped. */
#include "reduce/descriptor.h"

static bool link(IrValue *value, unsigned side, Link *link)
{
    if (value->type != IR_I128 || value->op != IR_ADD)
        return false;
    IrValue *term = value->operands[!side];
    if (term->op == IR_SELECT &&
        (ir_is_const(term->operands[1], 0) || ir_is_const(term->operands[2], 0))) {
        link->guard = (Guard){term->operands[0], ir_is_const(term->operands[2], 0)};
        term = term->operands[2 - link->guard.when];
    }
    if (term->op != IR_SEXT && term->op != IR_ZEXT)
        return false;
    link->previous = value->operands[side];
    link->leaf = term->operands[0];
    link->is_signed = term->op == IR_SEXT;
    return true;
}

static IrValue *signed_whole(IrBuilder *b, IrValue *x, IrValue *number)
{
    return ir_resize(b, number->type, x, true);
}

static IrValue *signed_upper_half(IrBuilder *b, IrValue *x, IrValue *number)
{
    return ir_binary_const(b, IR_ASHR, signed_whole(b, x, number), 32);
}

static IrValue *unsigned_upper_half(IrBuilder *b, IrValue *x, IrValue *number)
{
    return ir_binary_const(b, IR_LSHR, ir_resize(b, number->type, x, false), 32);
}

static void describe(Arena *arena, Reduction *r)
{
    bool is_signed = r->details->is_signed;
    reduction_add_field(arena, r, IR_ADD, IR_I64, is_signed ? signed_whole : NULL);
    reduction_add_field(arena, r, IR_ADD, IR_I64,
                        is_signed ? signed_upper_half : unsigned_upper_half);
    r->capacity = INT32_MAX / r->leaves.count;
    r->traits = PERMITS_MERGING;
}

static IrValue *finish(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    IrValue *zero = ir_const(b->function, IR_I64, 0);
    IrValue *whole = folded_field(folded, r, 0), *halves = folded_field(folded, r, 1);
    IrValue *upper = ir_resize(b, IR_I128, halves ? halves : zero, r->details->is_signed);
    upper = ir_binary_const(b, IR_SHL, upper, 32);
    IrValue *lower = ir_binary(b, IR_SUB, whole ? whole : zero, ir_resize(b, IR_I64, upper, false));
    return ir_binary(b, IR_ADD, ir_binary(b, IR_ADD, upper, ir_resize(b, IR_I128, lower, false)),
                     folded->before[r->index]);
}

static IrValue *merge(IrBuilder *b, const Reduction *r, Summary earlier, Summary later)
{
    (void)r;
    return ir_binary(b, IR_ADD, earlier.value, later.value);
}

const Descriptor wide_descriptor = {"add", link, describe, finish, .merge = merge};
