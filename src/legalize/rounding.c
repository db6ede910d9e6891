/* Rounding halves away from zero, on a target that can truncate but not do that.
 *
 *     round(x)  ->  trunc(x + (x - trunc(x)))
 *
 * Doubling the fraction carries into the integer just when it is a half or more. Both operations
 * are exact, so the rounding mode plays no part. Scalars are expanded here too. */
#include "legalize/legalizer.h"

static IrValue *double_fraction(IrBuilder *b, IrValue *x, IrValue *whole)
{
    return ir_binary(b, IR_FADD, x, ir_binary(b, IR_FSUB, x, whole));
}

/* The conversion truncates, and has no use for the sign of a zero or for an infinity. */
static void expand_conversion(IrValue *conversion)
{
    IrBuilder b = ir_builder_before(conversion);
    IrValue *x = conversion->operands[0]->operands[0];
    conversion->operands[0] = double_fraction(&b, x, ir_unary(&b, IR_FTRUNC, x));
}

/* A whole number is passed by, which keeps an infinity and the sign of a zero. */
static void expand_vector_round(IrValue *round)
{
    IrBuilder b = ir_builder_before(round);
    IrValue *x = round->operands[0], *whole = ir_unary(&b, IR_FTRUNC, x);
    IrValue *moved = double_fraction(&b, x, whole);
    round->operands[0] = ir_select(&b, ir_compare(&b, IR_NE | IR_UNORDERED, x, whole), moved, x);
    round->op = IR_FTRUNC;
}

/* A scalar select would be a branch. Here the maximum keeps an infinity, whose fraction is NaN. */
static void expand_scalar_round(IrValue *round)
{
    IrBuilder b = ir_builder_before(round);
    IrValue *x = round->operands[0], *size = ir_unary(&b, IR_FABS, x);
    IrValue *whole = ir_unary(&b, IR_FTRUNC, size);
    IrValue *moved = ir_binary(&b, IR_GREATER, double_fraction(&b, size, whole), whole);
    round->operands[0] = ir_binary(&b, IR_COPYSIGN, moved, x);
    round->op = IR_FTRUNC;
}

void legal_expand_rounding(Legalizer *l, const IrBlocks *blocks)
{
    if (!legal_has(l, ROLE_ROUND, sized(IR_F32, BLOCK_BYTES)))
        return;
    IrValues rounds = {0};
    VEC_FOR (block, blocks)
        IR_FOR_VALUES (value, *block) {
            if (value->op == IR_ROUND)
                VEC_PUSH(l->scratch, &rounds, value);
            if ((value->op == IR_FPTOSI || value->op == IR_FPTOUI) &&
                value->operands[0]->op == IR_ROUND)
                expand_conversion(value);
        }
    VEC_FOR (round, &rounds)
        (ir_is_vector((*round)->type) ? expand_vector_round : expand_scalar_round)(*round);
}
