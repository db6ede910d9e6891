/* An induction leaves an inner loop as its start plus its step times the count. Written so, it has
 * a step in the outer loop too.
 *
 *     for (r) for (c) s += *p++;    becomes    for (r) { for (c) s += p[c]; p += k; } */
#include "vectorize/transform/transform.h"

/* An operand that was computed in a loop which its user is not in. */
typedef struct {
    IrValue **operand;
    const Level *level;
} ExitValue;

static bool is_exit_value(Transform *t, const IrValue *user, IrValue *value, const Level *level)
{
    Step step;
    /* The start of the loop must know all that the frame needs. */
    return level && !loop_contains(level->loop, user->block) && !level->loop->children.count &&
           induction_step(level->inductions, value, &step) && !step_is_zero(step) &&
           transform_count(t, level);
}

/* Several invariants that are added to a phi in turn give it a step only as one sum. */
static bool merge_increments(const Transform *t, IrValue *phi)
{
    const Loop *loop = t->loop;
    IrValues parts = {0};
    IrOp add = phi->type == IR_PTR ? IR_PTRADD : IR_ADD;
    for (IrValue *value = ir_phi_value(phi, loop->latch); value != phi;) {
        if (value->op != add || loop_is_invariant(loop, value))
            return false;
        unsigned side = add == IR_ADD && loop_is_invariant(loop, value->operands[0]);
        if (!loop_is_invariant(loop, value->operands[!side]))
            return false;
        VEC_PUSH(t->survey->arena, &parts, value->operands[!side]);
        value = value->operands[side];
    }
    if (parts.count < 2 || induction_known(t->root->inductions, phi, &(Step){0}))
        return false;
    IrBuilder before = ir_builder_before(loop->preheader->last);
    IrBuilder b = ir_builder_before(loop->latch->last);
    IrValue *sum = VEC_POP(&parts);
    VEC_FOR (part, &parts)
        sum = ir_binary(&before, IR_ADD, sum, *part);
    phi->operands[phi->blocks[1] == loop->latch] = ir_binary(&b, add, phi, sum);
    return true;
}

bool transform_exit_values(Transform *t)
{
    bool merged = false;
    IR_FOR_PHIS (phi, t->loop->header)
        merged |= merge_increments(t, phi);
    if (merged)
        return true;
    VEC(ExitValue) found = {0};
    VEC_FOR (block, &t->loop->blocks)
        IR_FOR_VALUES (user, *block)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                const Level *level = nest_level(t->nest, user->operands[i]->block);
                if (is_exit_value(t, user, user->operands[i], level))
                    VEC_PUSH(t->survey->arena, &found, (ExitValue){&user->operands[i], level});
            }
    if (!found.count || !transform_is_straight(t) || !transform_version(t))
        return false;
    VEC_FOR (exit, &found) {
        IrBuilder b = ir_builder_before(exit->level->loop->preheader->last);
        Frame start = frame_origin(&b, exit->level->inductions, NULL);
        Step step;
        induction_known(exit->level->inductions, *exit->operand, &step);
        /* From before the first step, so that all that is added is one product. */
        IrValue *first = frame_value(&start, *exit->operand);
        Frame before = frame_at(&start, &b, NULL, -1);
        Frame end = frame_at(&start, &b, t->checks.counts[exit->level->index], 0);
        *exit->operand = frame_advance(&end, frame_advance(&before, first, step), step);
    }
    transform_finish(t);
    return true;
}
