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

/* Whether it is one of several loops, and may run in place of another. */
static bool is_alternative(const Level *level, const IrValue *guard)
{
    const Loop *loop = level->loop;
    return level->outer && loop->parent->children.count > 1 &&
           !ir_dominates(&loop->forest->dominators, guard ? guard->block : loop->header,
                         loop->parent->latch);
}

/* The copy, in which some loop does not run, must have little to do: the loops form a chain, or
 * share one guard, or those beside a deep one are slight. */
bool transform_unswitch(Transform *t)
{
    IrFunction *function = t->survey->function;
    VEC(Guard) guards = {0};
    bool forks = false, all_guarded = true;
    VEC_FOR (level, &t->nest->levels) {
        IrValue *guard = guard_of(t, *level);
        bool runs = guard && guard->blocks[0] == (*level)->loop->preheader;
        forks |= (*level)->loop->children.count > 1;
        if (is_alternative(*level, guard))
            return false;
        all_guarded &= guard || !(*level)->depth;
        if (guard &&
            !predicates_add(&t->predicates, t->nest,
                            (Predicate){PREDICATE_CONDITION, guard->operands[0],
                                        ir_const(function, IR_I1, runs), .comparison = IR_EQ}))
            return false;
        if (guard)
            VEC_PUSH(t->survey->arena, &guards, (Guard){guard, runs});
    }
    t->checks.ignores_steps = true;
    bool has_deep_one = t->loop->children.count > 1 && VEC_LAST(&t->nest->levels)->depth >= 2;
    if (!guards.count || (forks && !(all_guarded && t->predicates.count == 1) && !has_deep_one) ||
        !transform_version(t))
        return false;
    if (forks)
        transform_warm_leaves(t);
    VEC_FOR (guard, &guards) {
        if (t->predicates.count == 1)
            ir_cloned_block(&t->clone, guard->condition->block)->last->operands[0] =
                ir_const(function, IR_I1, !guard->when);
        guard->condition->operands[0] = ir_const(function, IR_I1, guard->when);
    }
    transform_finish(t);
    return true;
}

/* Whether a loop around the access moves it by a constant: its other strides then go from row to
 * row. */
static bool walks_a_row(const Access *access)
{
    for (const Level *level = access->level; level; level = level->outer) {
        Step step;
        if (induction_step(level->inductions, access->pointer, &step) && !step.factor &&
            !step_is_zero(step))
            return true;
    }
    return false;
}

/* Whether a loop goes as far as `factor`, which then is the length of a row. */
static bool is_bound(const Transform *t, const IrValue *factor)
{
    VEC_FOR (level, &t->nest->levels)
        if (factor && (*level)->inductions->counter.bound == factor)
            return true;
    return false;
}

/* Whether the root slides a window of two or more dimensions along, and stores a result for each
 * place. */
static bool slides_window(const Transform *t, const Access *access)
{
    bool slides = access->level->depth >= 2, stores = false;
    for (const Level *level = access->level; slides && level; level = level->outer) {
        Step step;
        slides = !level->may_break && induction_step(level->inductions, access->pointer, &step) &&
                 !is_bound(t, step.factor);
    }
    VEC_FOR (other, &t->nest->accesses) {
        Step step;
        stores |= other->writes;
        slides &= !other->writes || (induction_step(t->root->inductions, other->pointer, &step) &&
                                     step_is(step, other->bytes));
    }
    return slides && stores;
}

/* The step of the access that may well be `elements` at run time; else one with no factor. */
static Step likely_short(const Transform *t, const Access *access, unsigned elements)
{
    Step step;
    if (induction_step(t->root->inductions, access->pointer, &step) && step.factor &&
        slides_window(t, access))
        return step;
    return elements == 1 && !t->loop->parent && !access->level->loop->children.count &&
                   induction_step(access->level->inductions, access->pointer, &step) &&
                   step.factor && loop_is_invariant(t->loop, step.factor) && !walks_a_row(access)
               ? step
               : (Step){0};
}

static bool version_strides(Transform *t, unsigned elements)
{
    IrClone known = {.from = t->survey->function, .to = t->survey->function};
    VEC_FOR (access, &t->nest->accesses) {
        Step step = likely_short(t, access, elements);
        if (!step.factor || ir_cloned(&known, step.factor) != step.factor)
            continue;
        IrValue *value =
            ir_const(known.to, step.factor->type, (IrBits)(elements * access->bytes / step.scale));
        ir_clone_set(&known, step.factor, value);
        if (access->bytes % step.scale ||
            !predicates_add(
                &t->predicates, t->nest,
                (Predicate){PREDICATE_UNIT_STRIDE, step.factor, value, .comparison = IR_EQ}))
            return false;
    }
    t->checks.ignores_steps = true;
    if (!t->predicates.count || !transform_version(t))
        return false;
    VEC_FOR (block, &t->loop->blocks) {
        ir_clone_redirect(&known, *block);
        ir_cloned_block(&t->clone, *block)->cold = (*block)->cold;
    }
    float *share = &ir_cloned_block(&t->clone, t->loop->latch)->last->loop.share;
    *share = RARE_SHARE * (*share > 0 ? *share : 1);
    transform_finish(t);
    return true;
}

/* Strides that are known only at run time are mostly 1, unless they step from row to row. */
bool transform_unit_strides(Transform *t)
{
    return version_strides(t, 1);
}

/* Those of windows are as often 2. */
bool transform_double_strides(Transform *t)
{
    return version_strides(t, 2);
}
