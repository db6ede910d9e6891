/* The vector code splits the loop's work into separate sweeps over the iterations: one finds how
 * many run, one accumulates and stores, and one for each position finds its iteration. Accumulating
 * goes in passes, between which narrow sums are flushed and the best keys' places are noted. */
#include "vectorize/loop/loop.h"

#include "ir/clone.h"
#include "opt/loop_edit.h"
#include "opt/variables.h"
#include "vectorize/loop/outer.h"

#include <string.h>

/* Two values for each recurrence, and then one more. */
typedef struct {
    IrValue **values; /* each as of the last pass; then for each an edge to search from, or -1 */
    unsigned count;
} Progress;

static unsigned number_of(const LoopEmitter *e, const Recurrence *r)
{
    return (unsigned)(r - e->body->model->recurrences->all.items);
}

static IrValue *is_nan(IrBuilder *b, IrValue *x)
{
    return ir_compare(b, IR_UNORDERED, x, x);
}

/* A sum's value is a leaf of `r` in each iteration: add all of those but what the sweep has. */
static void add_inner_sums(LoopEmitter *e, const Recurrence *r, IrValue *const *before,
                           IrValue *const *after, IrValue *const bounds[2], Total *total)
{
    IrBuilder *b = &e->b;
    VEC_FOR (inner, &r->inner_sums) {
        unsigned own = number_of(e, inner->sum);
        IrValue *first = ir_resize(b, r->type, before[own], false);
        IrValue *grown = ir_binary(b, IR_SUB, ir_resize(b, r->type, after[own], false), first);
        IrValue *count = ir_resize(b, r->type, flow_subtract(b, bounds[1], bounds[0]), false);
        IrValue *end = ir_resize(b, r->type, flow_add(b, bounds[1], inner->updated - 1), false);
        IrValue *all = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, count, first),
                                 ir_binary(b, IR_MUL, end, grown));
        total_take(b, total, ir_binary_const(b, IR_MUL, all, inner->weight));
    }
}

IrValue *loop_value_after(IrBuilder *b, const Recurrence *r, IrValue *before, const Total *total)
{
    IrValue *value = total->result;
    if (!value)
        return before;
    if (r->form != RECURRENCE_ORDERED && r->form != RECURRENCE_POWERS) {
        IrValue *start = ir_is_int(r->type) ? ir_resize(b, r->type, before, false) : before;
        if (start != kind_neutral(r->kind, b->function, start->type) &&
            !(total->from_zero && ir_is_const(start, 0)))
            value = ir_binary(b, choice_is_number(start) ? r->kind->lane_op : r->kind->op, value,
                              start);
    }
    if (!ir_is_int(r->type))
        return value;
    if (r->cap)
        value = ir_binary_const(b, IR_UMIN, value, r->cap->bits);
    if (r->bits < ir_bits(r->type))
        value = ir_binary_const(b, IR_AND, value, ((IrBits)1 << r->bits) - 1);
    return ir_resize(b, r->phi->type, value, r->is_signed);
}

static IrValue *wide_value_after(IrBuilder *b, const Recurrence *r, IrValue *before,
                                 const Total *totals)
{
    IrValue *upper =
        ir_binary_const(b, IR_SHL, ir_resize(b, IR_I128, totals[1].result, r->is_signed), 32);
    IrValue *lower = ir_binary(b, IR_SUB, totals[0].result, ir_resize(b, IR_I64, upper, false));
    return ir_binary(b, IR_ADD, ir_binary(b, IR_ADD, upper, ir_resize(b, IR_I128, lower, false)),
                     before);
}

/* The recurrence whose key `r` has to find again, if it must. */
static const Recurrence *searched_best(const LoopEmitter *e, const Recurrence *r)
{
    bool for_zero = r->form == RECURRENCE_BEST && model_zero_matters(r) && !e->body->model->inner;
    return for_zero ? r : r->best;
}

static void do_pass(LoopEmitter *e, IrValue *const bounds[2], Progress *p)
{
    IrBuilder *b = &e->b;
    const Recurrences *rs = e->body->model->recurrences;
    IrValue **before = p->values,
            **after = arena_copy(rs->arena, before, (2 * p->count + 1) * sizeof *before);
    Total *totals = ARENA_ARRAY(rs->arena, Total, 2 * p->count);
    loop_sweep(e, bounds[0], bounds[1], before, totals);
    totals_fold(b, e->body->plan, totals, 2 * p->count);
    VEC_FOR (r, &rs->all)
        if (r->errors) {
            const Total *own = &totals[2 * number_of(e, r)];
            Accurate sum = accurate_add(b, (Accurate){before[number_of(e, r)], NULL},
                                        (Accurate){own[0].result, own[1].result});
            after[number_of(e, r)] = sum.high;
            total_take(b, &totals[2 * number_of(e, r->errors)], sum.low);
        }
    for (unsigned round = 0; round < 2; round++)
        VEC_FOR (r, &rs->all) {
            unsigned own = number_of(e, r);
            if (round != (r->inner_sums.count > 0) || r->errors)
                continue;
            IrValue *constant =
                body_constant(e->body, b, r, flow_subtract(b, bounds[1], bounds[0]));
            if (constant)
                total_take(b, &totals[2 * own], constant);
            add_inner_sums(e, r, before, after, bounds, &totals[2 * own]);
            after[own] = r->is_wide ? wide_value_after(b, r, before[own], &totals[2 * own])
                                    : loop_value_after(b, r, before[own], &totals[2 * own]);
            join_jump_if(b, r->is_wide ? NULL : totals[2 * own + 1].result, true, &e->scalar, NULL);
        }
    VEC_FOR (r, &rs->all) {
        const Recurrence *best = searched_best(e, r);
        unsigned edge = p->count + number_of(e, r);
        if (!best)
            continue;
        IrValue *wins =
            ir_compare(b, choice_predicate(r->choice.kind, r->choice.takes_tie),
                       totals[2 * number_of(e, best)].result, before[number_of(e, best)]);
        after[edge] = ir_select(b, wins, bounds[r->choice.takes_tie], before[edge]);
    }
    p->values = after;
}

/* No pass is less than half as long as it may be, unless it is the only one. */
static void do_passes(LoopEmitter *e, IrValue *count, Progress *p)
{
    IrBuilder *b = &e->b;
    IrValue *bounds[] = {flow_number(b, 0), count};
    if (!e->body->longest_pass) {
        do_pass(e, bounds, p);
        return;
    }
    int64_t length = (int64_t)(e->body->longest_pass / 2 / MAX_LANES * MAX_LANES);
    Join again = join_new(b, 2 * p->count + 1);
    p->values = join_fall(b, &again, p->values);
    bounds[0] = p->values[2 * p->count];
    IrValue *is_last = flow_less(b, flow_subtract(b, count, bounds[0]), flow_number(b, 2 * length));
    bounds[1] = ir_select(b, is_last, count, flow_add(b, bounds[0], length));
    do_pass(e, bounds, p);
    p->values[2 * p->count] = bounds[1];
    join_jump_if(b, is_last, false, &again, p->values);
}

static bool skips_nans(const Recurrence *r)
{
    const Kind *kind = (r->best ? r->best : r)->kind;
    return kind && kind->op != kind->lane_op;
}

/* Leaves to the scalar loop the float extremes whose start is a NaN that matters. */
static void check_start(LoopEmitter *e, const Recurrence *r)
{
    bool matters = skips_nans(r) ? r->best || !e->body->model->revisits : r->choice.leaves_nan;
    IrValue *start = (r->best ? r->best : r)->start;
    if (matters && ir_is_float(start->type) && !choice_is_number(start))
        join_jump_if(&e->b, is_nan(&e->b, start), true, &e->scalar, NULL);
}

/* And those that the lanes may have got wrong. */
static void check_extreme(LoopEmitter *e, const Recurrence *r, IrValue *value)
{
    IrBuilder *b = &e->b;
    if (skips_nans(r) && !r->best && e->body->model->revisits) {
        IrValue *unset = ir_compare(b, IR_EQ, value,
                                    kind_neutral(kind_of(r->kind->lane_op), b->function, r->type));
        join_jump_if(b, ir_binary(b, IR_AND, is_nan(b, r->start), unset), true, &e->scalar, NULL);
    }
    if (model_zero_matters(r) && !searched_best(e, r))
        join_jump_if(b, ir_compare(b, IR_EQ, value, ir_const(b->function, r->type, 0)), true,
                     &e->scalar, NULL);
}

/* Any iteration will do for a payload that is the same in all, so the search goes forwards. */
static bool wants_last(const LoopEmitter *e, const Recurrence *r)
{
    return searched_best(e, r)
               ? r->choice.takes_tie
               : r->form == RECURRENCE_LAST && graph_varies(&e->body->model->graph, r->payload);
}

static bool same_search(const LoopEmitter *e, const Recurrence *x, const Recurrence *y)
{
    Node *const *guards = e->body->model->guards;
    return x == y || (x->payload && y->payload && x->form == y->form && x->best == y->best &&
                      wants_last(e, x) == wants_last(e, y) &&
                      guards[number_of(e, x)] == guards[number_of(e, y)]);
}

/* Gives `r`, and those that select the same iteration, their values in it. */
static void select_iteration(LoopEmitter *e, const Recurrence *r, IrValue *count, Progress *p)
{
    IrBuilder *b = &e->b;
    Model *m = e->body->model;
    const Recurrence *best = searched_best(e, r);
    Node *test = m->guards[number_of(e, r)];
    /* What the loop leaves on has not happened yet. */
    if (!best && test && graph_narrow(&m->graph, test, IR_I1) == m->leaves_early)
        return;
    IrValue *bounds[] = {flow_number(b, 0), count};
    bool last = wants_last(e, r);
    Join done = join_new(b, p->count);
    if (best) {
        IrValue *value = p->values[number_of(e, best)];
        Node *key = m->keys[number_of(e, best)];
        if (best == r)
            join_jump_if(b, ir_compare(b, IR_EQ, value, ir_const(b->function, r->type, 0)), false,
                         &done, p->values);
        bounds[last] = p->values[p->count + number_of(e, r)];
        join_jump_if(b, flow_less(b, bounds[last], flow_number(b, 0)), true, &done, p->values);
        test = graph_both(&m->graph, test, graph_equals(&m->graph, key, value));
    }
    test = test ? test : graph_const(&m->graph, IR_I1, 1);
    Frame frame = frame_at(&e->checks.origin, b,
                           loop_search(e, test, bounds[0], bounds[1], last, &done, p->values), 0);
    IrValue **taken = arena_copy(m->recurrences->arena, p->values, p->count * sizeof *taken);
    VEC_FOR (other, &m->recurrences->all)
        if (same_search(e, r, other))
            taken[number_of(e, other)] =
                frame_value(&frame, other->payload ? other->payload : other->key);
    memcpy(p->values, join_fall(b, &done, taken), p->count * sizeof *taken);
}

/* The recurrences after `count` iterations, but for previous values. */
static IrValue **do_iterations(LoopEmitter *e, IrValue *count)
{
    const Model *m = e->body->model;
    const Recurrences *rs = m->recurrences;
    Progress p = {ARENA_ARRAY(rs->arena, IrValue *, 2 * rs->all.count + 1), rs->all.count};
    for (unsigned i = 0; i < p.count; i++) {
        p.values[i] = rs->all.items[i].start;
        p.values[p.count + i] = flow_number(&e->b, -1);
    }
    p.values[2 * p.count] = flow_number(&e->b, 0);
    VEC_FOR (r, &rs->all)
        check_start(e, r);
    if (m->streams.count || m->outputs.count)
        do_passes(e, count, &p);
    VEC_FOR (r, &rs->all)
        check_extreme(e, r, p.values[number_of(e, r)]);
    VEC_FOR (r, &rs->all) {
        const Recurrence *first = rs->all.items;
        while (!same_search(e, first, r))
            first++;
        if (first == r && (r->payload || searched_best(e, r)))
            select_iteration(e, r, count, &p);
    }
    return p.values;
}

/* Goes into the loop at iteration `count`. */
static void resume(LoopEmitter *e, IrValue *count, IrValue *const *values)
{
    IrBlock *header = e->body->model->loop->header;
    Frame frame = frame_at(&e->checks.origin, &e->b, count, 0);
    VEC_FOR (r, &e->body->model->recurrences->all)
        if (r->form != RECURRENCE_PREVIOUS)
            frame_set(&frame, r->phi, values[number_of(e, r)]);
    IR_FOR_PHIS (phi, header)
        ir_phi_add(phi, frame_value(&frame, phi), e->b.block);
    ir_br(&e->b, header);
}

static void redirect_uses(const LoopEmitter *e, const Join *after)
{
    const Model *m = e->body->model;
    IrClone phis = {.from = after->block->function, .to = after->block->function};
    for (unsigned i = 0; i < after->count; i++)
        ir_clone_set(&phis, m->results.items[i], after->phis[i]);
    IR_FOR_BLOCKS (block, after->block->function) {
        if (block->id < e->old_blocks && !loop_contains(m->loop, block))
            ir_clone_redirect(&phis, block);
    }
}

/* Goes past the loop, all `count` iterations being done. */
static void leave(LoopEmitter *e, IrValue *count, IrValue *const *values)
{
    const Model *m = e->body->model;
    IrBuilder *b = &e->b;

    IrValue **results = ARENA_ARRAY(m->recurrences->arena, IrValue *, m->results.count);
    Frame frame = frame_at(&e->checks.origin, b, count, -1);
    VEC_FOR (r, &m->recurrences->all)
        if (r->form != RECURRENCE_PREVIOUS)
            frame_set(&frame, r->update, values[number_of(e, r)]);
    for (uint32_t i = 0; i < m->results.count; i++)
        results[i] = frame_value(&frame, m->results.items[i]);
    Join after = {loop_edit_split_exit(m->loop), NULL, m->results.count};
    join_jump(b, &after, results);
    for (uint32_t i = 0; i < m->results.count; i++)
        ir_phi_add(after.phis[i], m->results.items[i], m->loop->latch);
    redirect_uses(e, &after);
}

/* How many iterations the vector code does, of the `all` that the counter allows. */
static IrValue *vector_count(LoopEmitter *e, IrValue *all)
{
    IrBuilder *b = &e->b;
    const Body *body = e->body;
    const Model *m = body->model;
    int64_t least = body_least_count(body);
    IrValue *count = flow_add(b, all, -m->finishes_in_scalar);
    if (m->exits.count) {
        count = loop_search_exits(e, count);
        if (m->recurrences->all.count || m->outputs.count)
            join_jump_if(b, flow_less(b, count, flow_number(b, least)), true, &e->scalar, NULL);
    }
    if (body->ending == ENDING_SCALAR && (m->recurrences->all.count || m->outputs.count))
        count = ir_binary_const(b, IR_AND, count, -(IrBits)body->fewest);
    return count;
}

void loop_vectorize(const Body *body, Predicates predicates)
{
    const Model *m = body->model;
    IrBlock *preheader = m->loop->preheader, *header = m->loop->header;
    LoopEmitter e = {.body = body,
                     .b = {preheader->function, preheader, NULL, m->loop->latch->last->loc}};
    IrBuilder *b = &e.b;
    loop_keep_accumulators(&e);
    e.old_blocks = b->function->block_count;
    ir_remove(preheader->last);
    e.scalar = join_new(b, 0);
    e.scalar.block->cold = true;
    ir_br(&(IrBuilder){b->function, e.scalar.block, NULL, b->loc}, header);
    e.checks = (Checks){m->nest, b, &e.scalar, .may_shorten = m->exits.count > 0};
    checks_emit(&e.checks, predicates);
    IrValue *all = e.checks.counts[0], *count = vector_count(&e, all);
    IrValue **values = do_iterations(&e, count);
    if (count != all) {
        Join complete = join_new(b, 0);
        join_jump_if(b, m->finishes_in_scalar ? NULL : ir_compare(b, IR_EQ, count, all), true,
                     &complete, NULL);
        resume(&e, count, values);
        join_enter(b, &complete);
    }
    if (m->finishes_in_scalar)
        ir_remove_block(b->block);
    else
        leave(&e, count, values);
    ir_move_phi_source(header, preheader, e.scalar.block);
    VEC_FOR (block, &m->loop->blocks)
        (*block)->cold = count == all;
    if (e.kept.count)
        variables_to_ssa(b->function, e.kept);
}
