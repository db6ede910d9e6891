/* A step is a constant times one invariant. An index that moves by a product or a sum of several
 * gets one too, once that is computed ahead of the nest.
 *
 *     for (i) for (j) ... a[(i * h + j) * w]     becomes     hw = h * w; ... a[i * hw + j * w] */
#include "vectorize/transform/transform.h"

enum { DEEPEST = 8, MOST_INDICES = 16 };

static bool has_steps(const Transform *t, IrValue *value)
{
    const Level *home = nest_level(t->nest, value->block);
    return !home || nest_steps(t->nest, home, value);
}

/* The start of a counter whose own step is plain, if `value` is its phi; else NULL. */
static IrValue *start_of(const Transform *t, IrValue *value, Step *step)
{
    const Level *home = nest_level(t->nest, value->block);
    return value->op == IR_PHI && value->block == home->loop->header &&
                   induction_known(home->inductions, value, step) &&
                   (!step->factor || loop_is_invariant(t->loop, step->factor))
               ? ir_phi_value(value, home->loop->preheader)
               : NULL;
}

/* Whether it is a sum of the loops' counters times invariants, as `user` sees it. */
static bool is_linear(const Transform *t, const Level *user, IrValue *value, unsigned depth)
{
    const Level *home = nest_level(t->nest, value->block);
    IrValue *const *in = value->operands;
    if (home && nest_level_at(user, home->depth) != home)
        return false;
    if (has_steps(t, value))
        return true;
    IrValue *start = start_of(t, value, &(Step){0});
    if (!depth || start)
        return depth && is_linear(t, home, start, depth - 1);
    bool scales = (value->op == IR_MUL && loop_is_invariant(t->loop, in[0])) ||
                  ((value->op == IR_MUL || (value->op == IR_SHL && in[1]->op == IR_CONST)) &&
                   loop_is_invariant(t->loop, in[1]));
    return (scales || value->op == IR_ADD || value->op == IR_SUB || value->op == IR_PTRADD) &&
           is_linear(t, home, in[0], depth - 1) && is_linear(t, home, in[1], depth - 1);
}

/* The greatest parts of an address that are linear, but lack steps. */
static void find_indices(const Transform *t, IrValue *value, IrValues *found, unsigned depth)
{
    if (!depth || has_steps(t, value) || is_among(found, value) || ir_traits(value) & IR_READS)
        return;
    if (is_linear(t, nest_level(t->nest, value->block), value, DEEPEST)) {
        VEC_PUSH(t->survey->arena, found, value);
        return;
    }
    IrValue *start = start_of(t, value, &(Step){0});
    for (uint32_t i = 0; value->op != IR_PHI && i < value->operand_count; i++)
        find_indices(t, value->operands[i], found, depth - 1);
    if (start)
        find_indices(t, start, found, depth - 1);
}

/* What an iteration of `level` adds to a linear value. */
static IrValue *stride_of(Transform *t, const Level *level, IrValue *value)
{
    IrType type = value->type == IR_PTR ? IR_I64 : value->type;
    const Level *home = nest_level(t->nest, value->block);
    IrValue *const *in = value->operands;
    Step step;
    if (!home || home->depth < level->depth)
        return ir_const(t->b.function, type, 0);
    if (has_steps(t, value))
        return frame_step(&t->checks.origin, nest_steps(t->nest, home, value)[level->depth], type);
    IrValue *start = start_of(t, value, &step);
    if (start)
        return home == level ? frame_step(&t->checks.origin, step, type)
                             : stride_of(t, level, start);
    unsigned side = value->op == IR_MUL && loop_is_invariant(t->loop, in[0]);
    IrValue *first = stride_of(t, level, in[side]);
    if (value->op == IR_MUL || value->op == IR_SHL)
        return ir_binary(&t->b, value->op, first, in[!side]);
    return ir_binary(&t->b, value->op == IR_SUB ? IR_SUB : IR_ADD, first,
                     stride_of(t, level, in[1]));
}

/* `index` from the numbers of the iterations of `level` and the loops around it. */
static IrValue *rebuilt(Transform *t, const Level *level, IrValue *index)
{
    if (!level)
        return frame_value(&t->checks.origin, index);
    IrValue *start = rebuilt(t, level->outer, index), *stride = stride_of(t, level, index);
    IrBuilder b = ir_builder_before(level->loop->latch->last);
    IrValue *phi = ir_phi(level->loop->header, index->type, index->loc);
    ir_phi_add(phi, start, level->loop->preheader);
    ir_phi_add(phi, ir_binary(&b, index->type == IR_PTR ? IR_PTRADD : IR_ADD, phi, stride),
               level->loop->latch);
    return phi;
}

bool transform_join_strides(Transform *t)
{
    IrValues indices = {0}, joined = {0};
    VEC_FOR (access, &t->nest->accesses)
        find_indices(t, access->pointer, &indices, DEEPEST);
    if (t->nest->opaque || !indices.count || indices.count > MOST_INDICES || !transform_version(t))
        return false;
    VEC_FOR (index, &indices)
        VEC_PUSH(t->survey->arena, &joined,
                 rebuilt(t, nest_level(t->nest, (*index)->block), *index));
    for (uint32_t i = 0; i < indices.count; i++)
        ir_replace(indices.items[i], joined.items[i]);
    transform_finish(t);
    return true;
}
