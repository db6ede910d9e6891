/* Fuses a product with the sum that uses it.
 *
 *     t = x * y; s = t + z  ->  s = fma(x, y, z)
 *
 * Only a product with one use is fused. Code that recovers a rounding error uses the rounded
 * product twice, and so is left as it is. That is decided on scalar code, because each piece of
 * vector code has only some of the uses, and all must round alike. The fusing itself comes after
 * the vectoriser, which finds sums more easily in their plain form. */
#include "math/internal.h"

#include "target/instruction.h"

enum { CHAIN_DEPTH = 4 };

static bool is_fusable(const IrValue *value, IrOp op)
{
    return value->op == op && value->flags & IR_FUSE;
}

static bool is_sum(const IrValue *value)
{
    return is_fusable(value, IR_FADD) || is_fusable(value, IR_FSUB);
}

static IrValue *without_negation(IrValue *x)
{
    return x->op == IR_FNEG ? x->operands[0] : x;
}

/* The greater or the lesser of two numbers names each twice, and takes no rounding error. */
static bool only_picks(const IrValue *user, const IrValue *x)
{
    const IrValue *test = user->op == IR_SELECT ? user->operands[0] : user;
    return test->op == IR_FCMP && (test->operands[0] == x || test->operands[1] == x);
}

void math_choose_products(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    const uint32_t *uses = NULL;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++) {
                IrValue *x = value->operands[i], *product = without_negation(x);
                if (!is_fusable(product, IR_FMUL) || ir_is_vector(product->type) ||
                    only_picks(value, x))
                    continue;
                uses = uses ? uses : ir_count_uses(scratch, function);
                if (uses[x->id] > 1 || product->block != block)
                    product->flags &= ~(unsigned)IR_FUSE;
            }
}

static bool follows_phi(const IrValue *value, unsigned depth)
{
    bool follows = value->op == IR_PHI;
    for (uint32_t i = 0; depth && ir_can_regroup(value->op) && i < value->operand_count; i++)
        follows = follows || follows_phi(value->operands[i], depth - 1);
    return follows;
}

/* A fused step takes longer than an addition, which matters if a scalar loop waits for it. */
static bool would_lengthen_chain(const IrValue *product, const IrValue *addend)
{
    return !ir_is_vector(addend->type) && follows_phi(addend, CHAIN_DEPTH) &&
           !follows_phi(product, CHAIN_DEPTH);
}

static IrValue *negated(IrBuilder *b, IrValue *x)
{
    bool is_number = x->op == IR_CONST && ir_is_const(x, ir_const_lane(x, 0));
    return is_number ? ir_const(b->function, x->type, ir_const_lane(x, 0) ^ ir_sign_bit(x->type))
                     : ir_unary(b, IR_FNEG, x);
}

static bool fuse(IrValue *sum, unsigned side)
{
    IrValue *term = sum->operands[side], *addend = sum->operands[!side];
    const IrValue *product = without_negation(term);
    if (!is_fusable(product, IR_FMUL) || would_lengthen_chain(product, addend))
        return false;
    IrBuilder b = ir_builder_before(sum);
    IrValue *operands[] = {product->operands[0], product->operands[1], addend};
    bool subtracts = sum->op == IR_FSUB;
    if ((product != term) != (subtracts && side == 1))
        operands[1] = negated(&b, operands[1]);
    if (subtracts && side == 0)
        operands[2] = negated(&b, addend);
    sum->op = IR_FMA;
    sum->operand_count = COUNT_OF(operands);
    sum->operands = arena_copy(b.function->module->arena, operands, sizeof operands);
    return true;
}

bool math_contract(IrBlock *block, const Target *target, bool vectors_only)
{
    bool changed = false;
    IR_FOR_VALUES (value, block)
        if (is_sum(value) && (!vectors_only || ir_is_vector(value->type)) &&
            instruction_find(target, IR_FMA, value->type, IR_VOID, 0))
            changed |= fuse(value, 1) || fuse(value, 0);
    return changed;
}
