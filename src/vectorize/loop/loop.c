/* The vector code splits the loop's work into separate sweeps over the iterations: one finds how
 * many run, one accumulates and stores, and one for each position finds its iteration. Accumulating
 * goes in passes, between which narrow sums are flushed and the best keys' places are noted. */
#include "vectorize/loop/loop.h"

#include "ir/clone.h"
#include "opt/loop_edit.h"
#include "opt/variables.h"
#include "vectorize/loop/ordered.h"
#include "vectorize/loop/outer.h"

#include <string.h>

/* Two values for each recurrence, and then one more. */
typedef struct {
    IrValue **values; /* each as of the last pass; then for each an edge to search from, or -1 */
    unsigned count;
} Progress;

static void do_pass(LoopEmitter *e, IrValue *const bounds[2], Progress *p)
{
    IrBuilder *b = &e->b;
    const Recurrences *rs = e->body->model->recurrences;
    IrValue **before = p->values,
            **after = arena_copy(rs->arena, before, (2 * p->count + 1) * sizeof *before);
    Total *totals = loop_sweep(e, bounds[0], bounds[1], before);
    Folded folded = {before, body_fold(e->body, b, totals, flow_subtract(b, bounds[1], bounds[0])),
                     bounds[0], bounds[1]};
    VEC_FOR (r, &rs->all) {
        IrValue *scanned = loop_scanned_value(e, r);
        after[r->index] = scanned ? scanned : reduction_finish(b, r, &folded);
        join_jump_if(b, reduction_doubt(b, r, &folded, after[r->index]), true, &e->scalar, NULL);
    }
    VEC_FOR (r, &rs->all) {
        const Reduction *best = r->search ? r->search->best : NULL;
        unsigned edge = p->count + r->index;
        if (model_searches_in_lanes(e->body->model, r)) {
            after[edge] = loop_found_in_lanes(e, r, after, before[edge]);
            continue;
        }
        if (!best || model_scans(e->body->model, r))
            continue;
        IrValue *wins = ir_compare(b, r->search->wins, folded.fields[best->fields->index].parts[0],
                                   before[best->index]);
        after[edge] = ir_select(b, wins, bounds[r->search->takes_last], before[edge]);
    }
    loop_finish_compactions(e, before);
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

static bool same_search(const Model *m, const Reduction *x, const Reduction *y)
{
    return x == y ||
           (x->search && y->search && !x->search->only_for_zero && !y->search->only_for_zero &&
            x->search->best == y->search->best && x->search->takes_last == y->search->takes_last &&
            m->guards[x->index] == m->guards[y->index]);
}

/* A float that grows evenly has the closed form that it has in lanes. */
static IrValue *grown_in(Frame *frame, const Reduction *r, const Leaf *growth)
{
    IrBuilder *b = frame->b;
    IrValue *start = frame_value(frame, r->start);
    IrValue *weight = ir_const_float(b->function, r->type, (double)(IrSigned)growth->weight);
    IrValue *amount = ir_binary(b, IR_FMUL, frame_value(frame, growth->value), weight);
    IrValue *grown =
        ir_binary(b, IR_FMUL, ir_cast(b, IR_SITOFP, r->type, frame->iteration), amount);
    return ir_select(b, ir_compare(b, IR_EQ, frame->iteration, flow_number(b, 0)), start,
                     ir_binary(b, IR_FADD, start, grown));
}

static IrValue *payload_in(Frame *frame, const Recurrences *recurrences, IrValue *payload)
{
    VEC_FOR (r, &recurrences->all) {
        const Leaf *growth = recurrence_growth(recurrences, r);
        if (growth && recurrence_sources(recurrences, payload) & recurrence_bit(r))
            frame_set(frame, r->phi, grown_in(frame, r, growth));
    }
    return frame_value(frame, payload);
}

/* Gives `r`, and those that select the same iteration, their values in it. */
static void select_iteration(LoopEmitter *e, const Reduction *r, IrValue *count, Progress *p)
{
    IrBuilder *b = &e->b;
    Model *m = e->body->model;
    const Reduction *best = r->search->best;
    Node *test = m->guards[r->index];
    /* What the loop leaves on has not happened yet. */
    if (!best && test && graph_narrow(&m->graph, test, IR_I1) == m->leaves_early)
        return;
    IrValue *bounds[] = {flow_number(b, 0), count};
    bool last = r->search->takes_last;
    Join done = join_new(b, p->count);
    IrValue *found = model_searches_in_lanes(m, r) ? p->values[p->count + r->index] : NULL;
    if (found) {
        join_jump_if(b, flow_less(b, found, flow_number(b, 0)), true, &done, p->values);
    } else if (best) {
        IrValue *value = p->values[best->index];
        Node *key = m->keys[best->index];
        if (r->search->only_for_zero)
            join_jump_if(b, ir_compare(b, IR_EQ, value, ir_const(b->function, r->type, 0)), false,
                         &done, p->values);
        bounds[last] = p->values[p->count + r->index];
        join_jump_if(b, flow_less(b, bounds[last], flow_number(b, 0)), true, &done, p->values);
        test = graph_both(&m->graph, test, graph_equals(&m->graph, key, value));
    }
    test = test ? test : graph_const(&m->graph, IR_I1, 1);
    found = found ? found : loop_search(e, test, bounds[0], bounds[1], last, &done, p->values);
    Frame frame = frame_at(&e->checks.origin, b, found, 0);
    IrValue **taken = arena_copy(m->recurrences->arena, p->values, p->count * sizeof *taken);
    VEC_FOR (other, &m->recurrences->all)
        if (same_search(m, r, other))
            taken[other->index] = payload_in(&frame, m->recurrences, other->search->payload);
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
    if (m->streams.count || m->outputs.count || m->traits & NODE_SCANS || m->inner)
        do_passes(e, count, &p);
    VEC_FOR (r, &rs->all) {
        const Reduction *first = rs->all.items;
        while (!same_search(m, first, r))
            first++;
        bool has_sign = r->search && r->search->only_for_zero &&
                        (model_scans(m, r) || model_searches_in_lanes(m, r));
        if (first == r && r->search && !has_sign)
            select_iteration(e, r, count, &p);
    }
    return p.values;
}

/* Goes into the loop at iteration `count`. */
static void resume(LoopEmitter *e, IrValue *count, IrValue *const *values)
{
    const Model *m = e->body->model;
    IrBlock *header = m->loop->header;
    Frame frame = frame_at(&e->checks.origin, &e->b, count, 0);
    VEC_FOR (r, &m->recurrences->all)
        if (!model_recomputes(m, r))
            frame_set(&frame, r->phi, values[r->index]);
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
        if (!model_recomputes(m, r))
            frame_set(&frame, r->result, values[r->index]);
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
        count = m->leaves_early->traits & NODE_SCANS ? loop_scan_for_exits(e, count)
                                                     : loop_search_exits(e, count);
        if (m->recurrences->all.count || m->outputs.count)
            join_jump_if(b, flow_less(b, count, flow_number(b, least)), true, &e->scalar, NULL);
    }
    if (body->ending == ENDING_SCALAR && (m->recurrences->all.count || m->outputs.count))
        count = ir_binary_const(b, IR_AND, count, -(IrBits)body->fewest);
    return count;
}

bool loop_prepare(Body *body, Survey *survey, const Loop *loop, const Plan *plan, Attempt *attempt,
                  Predicates *predicates)
{
    Model *model = model_of_loop(survey, loop, plan, attempt);
    return !model->graph.refusal.code && body_plan(body, model, plan, attempt) &&
           body_is_legal(body, plan->accumulators, predicates);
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
    if (m->inner) {
        m->inner->counts = e.checks.counts;
        m->inner->first_count = e.checks.triangles[m->inner->leaf->level->index].first;
    }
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
        (*block)->cold = count == all && !(m->inner && outer_is_choosy(body));
    if (e.kept.count)
        variables_to_ssa(b->function, e.kept);
}
