/* A signed quotient rounds towards zero, so it takes its dividend's sign. Where that is a counter
 * and the quotient an index, a check that the counter is never negative leaves a plain shift:
 *
 *     for (i = from; i < to; i++) s += x[i / 2];       if (from >= 0) for (...) s += x[i >> 1];
 */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"

enum { DEEPEST = 8 };

static bool is_sign(const IrValue *value)
{
    return value->op == IR_ASHR && ir_is_const(value->operands[1], ir_bits(value->type) - 1);
}

/* A loop that asks whether an index is in range expects it not to be at times. */
static bool is_tested(const Loop *loop, const IrValue *index)
{
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block)
            if (value->op == IR_ICMP && value->operands[0] == index &&
                value != loop->latch->last->operands[0] && value->predicate != IR_EQ &&
                value->predicate != IR_NE)
                return true;
    return false;
}

/* Adds the sign for each quotient in `value`, which is `(x + (sign >> k)) >> n`. */
static void find_signs(Transform *t, IrValue *value, unsigned depth, IrValues *signs)
{
    if (!depth || loop_is_invariant(t->loop, value) || !edit_is_movable(value))
        return;
    IrValue *sign = value->op == IR_LSHR ? value->operands[0] : NULL;
    if (!sign || !is_sign(sign)) {
        for (uint32_t i = 0; i < value->operand_count; i++)
            find_signs(t, value->operands[i], depth - 1, signs);
        return;
    }
    VEC_FOR (known, signs)
        if (*known == sign)
            return;
    if (!loop_is_invariant(t->loop, sign) && !is_tested(t->loop, sign->operands[0]) &&
        predicates_natural(&t->predicates, t->nest, t->root, sign->operands[0]))
        VEC_PUSH(t->survey->arena, signs, sign);
}

bool transform_drop_signs(Transform *t)
{
    if (t->nest->opaque || !loop_is_exit_test(t->loop, t->loop->latch) ||
        t->loop->latch->last->loop.stays_scalar)
        return false;
    IrValues signs = {0};
    VEC_FOR (access, &t->nest->accesses)
        find_signs(t, access->pointer, DEEPEST, &signs);
    if (!signs.count || !transform_count(t, t->root) || !transform_version(t))
        return false;
    VEC_FOR (sign, &signs)
        ir_replace(*sign, ir_const(t->b.function, (*sign)->type, 0));
    transform_finish(t);
    return true;
}
