/* Unswitching: a copy of a nest for each outcome of a condition that does not change within it.
 *
 *     for (i) if (squares) s += x[i] * x[i]; else s = max(s, x[i]);
 *
 * Neither outcome is taken to be rare, so both copies are vectorised. The nest is copied only for a
 * branch or part of its test, a guarded access, or a select that hides a reduction or has a slow
 * arm. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"

enum { DEEPEST = 6, LARGEST_NEST = 400, MOST_SPLITS = 3 };

/* A loop with less of its function's time is not worth a copy. */
static const float LEAST_SHARE = 0.2F;

static bool is_slow(const IrValue *value)
{
    return ir_is_libm(value->op) || value->op == IR_FDIV || value->op == IR_SQRT ||
           (ir_ops[value->op].traits & IR_TRAPS && value->operand_count == 2 && !is_load(value) &&
            value->operands[1]->op != IR_CONST);
}

/* Whether `value` takes a slow operation that nothing else needs. */
static bool is_costly(const Transform *t, const IrValue *value, unsigned depth)
{
    if (depth == 0 || value->op == IR_PHI || loop_is_invariant(t->loop, value) ||
        t->survey->uses[value->id] != 1)
        return false;
    bool is = is_slow(value);
    for (uint32_t i = 0; !is && i < value->operand_count; i++)
        is = is_costly(t, value->operands[i], depth - 1);
    return is;
}

/* Whether it is computed from a phi of the level that does not count. */
static bool accumulates(const Level *level, const IrValue *value, unsigned depth)
{
    if (depth == 0 || loop_is_invariant(level->loop, value))
        return false;
    if (value->op == IR_PHI)
        return !induction_known(level->inductions, value, &(Step){0});
    bool does = false;
    for (uint32_t i = 0; !does && !is_load(value) && i < value->operand_count; i++)
        does = accumulates(level, value->operands[i], depth - 1);
    return does;
}

static IrValue *invariant_part(const Transform *t, IrValue *guard, unsigned depth)
{
    if (loop_is_invariant(t->loop, guard))
        return guard;
    IrValue *part = NULL;
    bool is_logic = guard->op == IR_AND || guard->op == IR_OR;
    for (unsigned side = 0; !part && depth && is_logic && side < 2; side++)
        part = invariant_part(t, guard->operands[side], depth - 1);
    return part;
}

/* The condition of an instruction of an innermost loop, if that is worth knowing; else NULL. */
static IrValue *hindrance(const Transform *t, const Level *leaf, const IrValue *value)
{
    IrValue *const *in = value->operands;
    if (value->op == IR_CONDBR)
        return invariant_part(t, in[0], DEEPEST);
    if (value->op == IR_SELECT)
        return (accumulates(leaf, in[1], DEEPEST) && accumulates(leaf, in[2], DEEPEST)) ||
                       is_costly(t, in[1], DEEPEST) || is_costly(t, in[2], DEEPEST)
                   ? in[0]
                   : NULL;
    IrValue *guard = edit_access_guard(value);
    return guard && !loop_is_invariant(leaf->loop, in[0]) ? invariant_part(t, guard, DEEPEST)
                                                          : NULL;
}

/* The last is the outermost of a chain of choices, and settles most. */
static IrValue *find_mode(const Transform *t)
{
    IrValue *mode = NULL;
    VEC_FOR (block, &t->loop->blocks) {
        const Level *level = nest_level(t->nest, *block);
        if (!level || level->loop->children.count || (*block)->cold)
            continue;
        IR_FOR_VALUES (value, *block) {
            IrValue *condition = hindrance(t, level, value);
            if (condition && condition->type == IR_I1 && condition->op != IR_CONST &&
                loop_is_invariant(t->loop, condition))
                mode = condition;
        }
    }
    return loop_edit_size(t->loop) <= LARGEST_NEST ? mode : NULL;
}

/* What the invariant `condition` comes to where `known` holds. */
static IrValue *assuming(IrBuilder *b, IrValue *condition, Guard known, unsigned depth)
{
    IrValue *const *in = condition->operands, *const *own = known.condition->operands;
    if (condition == known.condition)
        return ir_const(b->function, IR_I1, known.when);
    if (condition->op == IR_ICMP && known.condition->op == IR_ICMP && in[0] == own[0] &&
        in[1] == own[1] &&
        condition->predicate == ir_invert_predicate(IR_ICMP, known.condition->predicate))
        return ir_const(b->function, IR_I1, !known.when);
    if (depth == 0 ||
        (condition->op != IR_AND && condition->op != IR_OR && condition->op != IR_XOR))
        return condition;
    IrValue *x = assuming(b, in[0], known, depth - 1), *y = assuming(b, in[1], known, depth - 1);
    return x == in[0] && y == in[1] ? condition : ir_binary(b, condition->op, x, y);
}

static void assume_in(Transform *t, IrBlock *block, Guard known, uint32_t first_new)
{
    IR_FOR_VALUES (value, block)
        for (uint32_t i = 0; i < value->operand_count && value->op != IR_PHI; i++) {
            IrValue *operand = value->operands[i];
            if (operand->type == IR_I1 && operand->id < first_new &&
                loop_is_invariant(t->loop, operand))
                value->operands[i] = assuming(&t->checks.early, operand, known, DEEPEST);
        }
}

/* Whether a loop around the root could go into lanes, which it could not with a choice of two. */
static bool runs_in_lanes(const Transform *t)
{
    for (const Loop *outer = t->loop->parent; outer && outer->preheader && outer->latch;
         outer = outer->parent)
        if (!transform_obstacle(&(Transform){.survey = t->survey, .loop = outer}))
            return true;
    return false;
}

/* The copies of a loop multiply with those of the loops around it. */
static bool has_copies_enough(const Loop *loop)
{
    float share = loop->latch->last->loop.share;
    unsigned splits = 0;
    for (; loop && loop->latch; loop = loop->parent)
        splits += loop->latch->last->loop.splits;
    return splits >= MOST_SPLITS || (share > 0 && share < LEAST_SHARE);
}

bool transform_split_modes(Transform *t)
{
    float *share = &t->loop->latch->last->loop.share;
    IrValue *mode = has_copies_enough(t->loop) ? NULL : find_mode(t);
    IrFunction *function = t->survey->function;
    uint32_t first_new = function->value_count;
    t->checks.ignores_steps = true;
    if (!mode || t->loop->latch->last->loop.stays_scalar || runs_in_lanes(t) ||
        !predicates_add(&t->predicates, t->nest,
                        (Predicate){PREDICATE_CONDITION, mode, ir_const(function, IR_I1, 1),
                                    .comparison = IR_EQ}) ||
        !transform_version(t))
        return false;
    *share = (*share > 0 ? *share : 1) / 2;
    IrValue *other = ir_cloned_block(&t->clone, t->loop->latch)->last;
    other->loop.share = *share;
    other->loop.splits = ++t->loop->latch->last->loop.splits;
    t->fallback.block->cold = t->loop->preheader->cold;
    VEC_FOR (block, &t->loop->blocks) {
        IrBlock *copy = ir_cloned_block(&t->clone, *block);
        copy->cold = (*block)->cold;
        assume_in(t, *block, (Guard){mode, true}, first_new);
        assume_in(t, copy, (Guard){mode, false}, first_new);
    }
    transform_finish(t);
    return true;
}
