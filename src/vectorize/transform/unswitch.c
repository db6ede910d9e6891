/* Copies of a nest that each know the value of something that does not change within it.
 *
 *     for (r) if (k > 0) for (c) ...    becomes    if (k > 0) for (r) for (c) ... else for (r) ...
 *     for (i) s += x[i * step]          becomes    if (step == 1) for (i) s += x[i]; else ... */
#include "vectorize/transform/transform.h"

/* The copy is seldom taken, but is worth vectorising. */
static const float RARE_SHARE = 1.0F / 16;

/* The branch that skips the level, if its condition is the same throughout the nest. */
static IrValue *guard_of(const Transform *t, const Level *level)
{
    const IrBlock *preheader = level->loop->preheader;
    IrValue *guard = level->outer && preheader->preds.count == 1 && !preheader->cold
                         ? preheader->preds.items[0]->last
                         : NULL;
    return guard && guard->op == IR_CONDBR && nest_level(t->nest, guard->block) == level->outer &&
                   loop_is_invariant(t->loop, guard->operands[0])
               ? guard
               : NULL;
}

/* Only a chain of loops gains: the copy, in which one of them does not run, has little to do. */
bool transform_unswitch(Transform *t)
{
    IrFunction *function = t->survey->function;
    VEC(Guard) guards = {0};
    VEC_FOR (level, &t->nest->levels) {
        IrValue *guard = guard_of(t, *level);
        bool runs = guard && guard->blocks[0] == (*level)->loop->preheader;
        if ((*level)->loop->children.count > 1 ||
            (guard &&
             !predicates_add(&t->predicates, t->nest,
                             (Predicate){PREDICATE_CONDITION, guard->operands[0],
                                         ir_const(function, IR_I1, runs), .comparison = IR_EQ})))
            return false;
        if (guard)
            VEC_PUSH(t->survey->arena, &guards, (Guard){guard, runs});
    }
    t->checks.ignores_steps = true;
    if (!guards.count || !transform_version(t))
        return false;
    VEC_FOR (guard, &guards) {
        if (t->predicates.count == 1)
            ir_cloned_block(&t->clone, guard->condition->block)->last->operands[0] =
                ir_const(function, IR_I1, !guard->when);
        guard->condition->operands[0] = ir_const(function, IR_I1, guard->when);
    }
    transform_finish(t);
    return true;
}

/* Strides that are known only at run time are mostly 1, unless they step from row to row. */
bool transform_unit_strides(Transform *t)
{
    IrClone units = {.from = t->survey->function, .to = t->survey->function};
    VEC_FOR (access, &t->nest->accesses) {
        const Step *step = t->loop->parent ? NULL : nest_steps(t->nest, t->root, access->pointer);
        if (!step || !step->factor || ir_cloned(&units, step->factor) != step->factor)
            continue;
        IrValue *unit =
            ir_const(units.to, step->factor->type, (IrBits)(access->bytes / step->scale));
        ir_clone_set(&units, step->factor, unit);
        if (access->bytes % step->scale ||
            !predicates_add(
                &t->predicates, t->nest,
                (Predicate){PREDICATE_UNIT_STRIDE, step->factor, unit, .comparison = IR_EQ}))
            return false;
    }
    t->checks.ignores_steps = true;
    if (!t->predicates.count || !transform_version(t))
        return false;
    VEC_FOR (block, &t->loop->blocks) {
        ir_clone_redirect(&units, *block);
        ir_cloned_block(&t->clone, *block)->cold = false;
    }
    ir_cloned_block(&t->clone, t->loop->latch)->last->loop.share = RARE_SHARE;
    transform_finish(t);
    return true;
}
