/* Moves a select from an accumulator to what is accumulated, so that `if (c) s += x` reads as
 * `s += c ? x : 0`. The neutral values are exact for floats too: s + -0.0 and s - 0.0 are s. */
#include "opt/folder.h"

/* How many statements in one arm may update the accumulator. */
enum { MAX_UPDATES = 4 };

static bool neutral_of(const IrValue *update, IrBits *bits)
{
    bool accumulates =
        ir_ops[update->op].traits & IR_COMMUTES || update->op == IR_SUB || update->op == IR_FSUB;
    return accumulates && ir_identity_bits(update->op, update->type, bits);
}

static IrOp as_addition(IrOp op)
{
    return op == IR_SUB ? IR_ADD : op == IR_FSUB ? IR_FADD : op;
}

/* Which operand of `update` is `start`, or leads to it through more updates; -1 for neither. */
static int side_towards(Folder *f, const IrValue *update, const IrValue *start, unsigned depth)
{
    IrBits neutral = 0;
    if (depth == 0 || !neutral_of(update, &neutral) || !fold_has_one_use(f, update))
        return -1;
    int sides = ir_ops[update->op].traits & IR_COMMUTES ? 2 : 1;
    for (int side = 0; side < sides; side++)
        if (update->operands[side] == start)
            return side;
    for (int side = 0; side < sides; side++)
        if (as_addition(update->operands[side]->op) == as_addition(update->op) &&
            side_towards(f, update->operands[side], start, depth - 1) >= 0)
            return side;
    return -1;
}

static unsigned movable_flags(const IrValue *value)
{
    return value->flags & ~(unsigned)IR_NSW;
}

/* `update` where the condition is as `wanted`, and `start` elsewhere. NULL if it is no update. */
static IrValue *update_if(Folder *f, IrValue *condition, bool wanted, const IrValue *update,
                          IrValue *start)
{
    int side = side_towards(f, update, start, MAX_UPDATES);
    if (side < 0)
        return NULL;
    IrValue *before = update->operands[side], *term = update->operands[1 - side];
    if (before != start)
        before = wanted ? fold_select(f, condition, before, start)
                        : fold_select(f, condition, start, before);
    if (!wanted)
        condition = fold_not(f, condition);
    IrBits neutral = 0;
    neutral_of(update, &neutral);
    term = fold_select(f, condition, term, fold_const(f, term->type, neutral));
    return fold_flagged(f, update->op, movable_flags(update), before, term);
}

/* The operand at `side` of `update`, as the same operand of `op`. */
static IrValue *term_for(Folder *f, IrOp op, const IrValue *update, int side)
{
    IrValue *term = update->operands[side];
    if (update->op == op)
        return term;
    return op == IR_FADD ? fold_unary(f, IR_FNEG, term)
                         : fold_binary(f, IR_SUB, fold_const(f, term->type, 0), term);
}

/* c ? s + x : s + y, and c ? s + x : s - y */
static IrValue *update_either_way(Folder *f, IrValue *condition, IrValue *then, IrValue *otherwise)
{
    if (as_addition(then->op) != as_addition(otherwise->op) || then->operand_count != 2)
        return NULL;
    IrOp op = then->op == otherwise->op ? then->op : as_addition(then->op);
    for (unsigned i = 0; i < 2; i++) {
        IrValue *start = then->operands[i];
        int left = side_towards(f, then, start, 1), right = side_towards(f, otherwise, start, 1);
        if (left < 0 || right < 0)
            continue;
        IrValue *x = term_for(f, op, then, 1 - left), *y = term_for(f, op, otherwise, 1 - right);
        return fold_flagged(f, op, movable_flags(then) & otherwise->flags, start,
                            fold_select(f, condition, x, y));
    }
    return NULL;
}

IrValue *fold_conditional_update(Folder *f, IrValue *value)
{
    IrValue *condition = value->operands[0];
    IrValue *then = value->operands[1], *otherwise = value->operands[2];
    IrValue *result = update_if(f, condition, true, then, otherwise);
    if (!result)
        result = update_if(f, condition, false, otherwise, then);
    return result ? result : update_either_way(f, condition, then, otherwise);
}
