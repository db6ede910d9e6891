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

bool transform_exit_values(Transform *t)
{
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
