#include "vectorize/loop/outer.h"

#include "vectorize/loop/loop.h"

#include <stdlib.h>
#include <string.h>

/* One recurrence's phi may be the update of another, which then lags behind it. */
static const Reduction *recurrence_for(const InnerLoop *inner, const IrValue *value)
{
    const Reduction *found = recurrence_of(inner->model->recurrences, value);
    VEC_FOR (r, &inner->model->recurrences->all)
        found = !found && value == r->result ? r : found;
    return found;
}

/* Whether all that is used after the inner loop is what it carries round, counters aside. */
static bool has_plain_results(const Model *m)
{
    const InnerLoop *inner = m->inner;
    VEC_FOR (block, &m->loop->blocks)
        for (const IrValue *user = *block == inner->loop->header ? NULL : (*block)->first; user;
             user = user->next)
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (user->operands[i]->block == inner->loop->header &&
                    !recurrence_for(inner, user->operands[i]))
                    return false;
    return true;
}

bool outer_find(Model *model)
{
    const Level *level = nest_only_child(model->nest, model->level);
    if (!level || model->level->outer)
        return refuse(&model->graph.refusal, REFUSAL_INNER_LOOP, NO_LOC);
    InnerLoop *inner = model->inner = ARENA_NEW(model->graph.survey->arena, InnerLoop);
    inner->loop = level->loop;
    inner->model = model_of_level(model->graph.survey, model->nest, level, model->graph.plan,
                                  model->graph.attempt);
    return (has_plain_results(model) && nest_is_counted(model->nest, level)) ||
           refuse(&model->graph.refusal, REFUSAL_INNER_LOOP, NO_LOC);
}

static InnerValue *value_for(const InnerLoop *inner, const Node *node)
{
    VEC_FOR (value, &inner->values)
        if (value->recurrence == recurrence_for(inner, node->members[0]))
            return value;
    return NULL;
}

static Node *narrowed_bundle(Graph *graph, IrValue *value)
{
    Node *node = graph_bundle(graph, &value, 1);
    return node ? graph_narrow(graph, node, node->type) : NULL;
}

static bool add_value(Model *m, const Node *node)
{
    const Reduction *r = recurrence_for(m->inner, node->members[0]);
    if (value_for(m->inner, node))
        return true;
    if (!r || recurrence_sources(m->recurrences, r->result) || node->type == IR_I1)
        return false;
    InnerValue value = {r, model_use(m, narrowed_bundle(&m->graph, r->start)), NULL};
    VEC_PUSH(m->graph.survey->arena, &m->inner->values, value);
    return value.start != NULL;
}

/* Whether neighbouring iterations of the outer loop read neighbouring elements. */
static bool columns_are_neighbours(const Model *m)
{
    IR_FOR_VALUES (value, m->inner->loop->header) {
        Step step;
        if (is_load(value) && (!induction_step(m->level->inductions, value->operands[0], &step) ||
                               !(step_is_zero(step) || step_is(step, ir_size(value->type)))))
            return false;
    }
    return true;
}

static bool suits_rows(const Model *m)
{
    const Model *inner = m->inner->model;
    bool suits = !inner->graph.refusal.code && !inner->revisits &&
                 !(inner->traits & (NODE_UNMASKED | NODE_IN_TURN)) &&
                 !(inner->traits & NODE_SCATTERED && columns_are_neighbours(m));
    VEC_FOR (r, &inner->recurrences->all)
        suits &= r->traits & PERMITS_POOLING && !r->assumptions.count && r->type != IR_I1;
    VEC_FOR (stream, &inner->streams)
        suits &= !stream->shared;
    VEC_FOR (node, &m->graph.inner)
        suits &= (*node)->members[0]->op != IR_PHI;
    return suits;
}

static bool find_columns(Model *m)
{
    InnerLoop *inner = m->inner;
    inner->columns = (Graph){.survey = m->graph.survey,
                             .plan = m->graph.plan,
                             .attempt = m->graph.attempt,
                             .place = m->graph.place,
                             .recurrences = m->recurrences,
                             .within_inner = true};
    for (uint32_t i = 0, known = 0; i < inner->values.count; i++) {
        Node *next = model_use(
            m, narrowed_bundle(&inner->columns, inner->values.items[i].recurrence->result));
        inner->values.items[i].next = next;
        for (; next && known < inner->columns.inner.count; known++)
            if (!add_value(m, inner->columns.inner.items[known]))
                return false;
        if (!next)
            return false;
    }
    return true;
}

bool outer_complete(Model *model)
{
    InnerLoop *inner = model->inner;
    bool works = !model->exits.count && !model->recurrences->previous && model->graph.inner.count;
    for (uint32_t i = 0; works && i < model->graph.inner.count; i++)
        works = add_value(model, model->graph.inner.items[i]);
    inner->by_rows = works && suits_rows(model);
    if (inner->by_rows) {
        IR_FOR_VALUES (value, inner->loop->header) {
            Step step;
            inner->shares_loads |=
                is_load(value) &&
                induction_step(model->level->inductions, value->operands[0], &step) &&
                step_is_zero(step);
        }
        model->traits |= NODE_UNMASKED;
    }
    return inner->by_rows || (works && find_columns(model)) ||
           refuse(&model->graph.refusal, REFUSAL_INNER_LOOP, NO_LOC);
}

/* How many inner iterations read a block of a row, if the rows lie apart; else 1. */
static unsigned turns_in_block(const Model *m)
{
    const InnerLoop *inner = m->inner;
    unsigned turns = 1;
    VEC_FOR (node, &m->graph.inner)
        if ((*node)->members[0]->op == IR_PHI)
            return 1;
    IR_FOR_VALUES (value, inner->loop->header) {
        Step down, along;
        if (value->op == IR_LOAD && LANE_BLOCK / ir_size(value->type) > turns &&
            induction_known(m->level->inductions, value->operands[0], &down) &&
            induction_known(inner->model->level->inductions, value->operands[0], &along) &&
            step_is(along, ir_size(value->type)) &&
            (down.factor || llabs(down.scale) >= LANE_BLOCK))
            turns = LANE_BLOCK / ir_size(value->type);
    }
    return turns;
}

bool outer_plan(Body *body)
{
    const Model *m = body->model;
    InnerLoop *inner = m->inner;
    Plan *plan = arena_copy(m->nest->arena, body->plan, sizeof *plan);
    plan->is_for_rows = true;
    inner->columns.plan = plan;
    inner->columns.attempt = m->graph.attempt;
    body->turns = inner->by_rows || turns_in_block(m) > body->iterations ? 1 : turns_in_block(m);
    if (!inner->by_rows)
        return true;
    body->rows = ARENA_NEW(m->nest->arena, Body);
    if (!body_plan(body->rows, inner->model, plan, m->graph.attempt) ||
        body->rows->ending == ENDING_SCALAR)
        return false;
    VEC_FOR (track, &body->rows->tracks)
        if (!ir_is_vector(track->type) || ir_element(track->type) == IR_I1)
            return false;
    return true;
}

bool outer_limit_count(const Body *body, Predicates *predicates)
{
    const InnerLoop *inner = body->model->inner;
    const Body *rows = body->rows;
    int64_t longest = rows ? (int64_t)rows->longest_pass : 0;
    if (rows && !inner->shares_loads)
        longest = body_tuning(body)->longest_row_steps * rows->iterations;
    return predicates_count(predicates, body->model->nest, inner->model->level,
                            rows ? body_least_count(rows) : 1, longest ? longest : ALL_ITERATIONS);
}

/* Inner iterations from `first` on, with `values`: all of the first chunk's, then the next's. */
static void turn_columns(InnerLoop *inner, const Chunk *chunks, unsigned count, IrValue *first,
                         Turns turns, IrValue **values)
{
    Frame start = frame_origin(chunks->origin->b, inner->model->level->inductions, chunks->origin);
    for (; turns.now < turns.count; turns.now++) {
        Frame frame = frame_at(&start, chunks->b, first, turns.now);
        for (unsigned i = 0; i < count; i++) {
            IrValue **own = values + i * inner->values.count;
            Chunk chunk = chunks[i];
            chunk.graph = &inner->columns;
            chunk.origin = &frame;
            chunk.turns = &turns;
            chunk.values = (Map){0};
            VEC_FOR (node, &inner->columns.inner)
                chunk_set(&chunk, *node, own[value_for(inner, *node) - inner->values.items]);
            for (uint32_t k = 0; k < inner->values.count; k++)
                own[k] = widen(&chunk, inner->values.items[k].next);
        }
    }
}

/* Does `turns` inner iterations at a time, at least once, until the last of `values` is `end`.
 * Returns the values before the last time. With no `end`, there is no loop. */
static IrValue *const *repeat_columns(InnerLoop *inner, const Chunk *chunks, unsigned count,
                                      unsigned turns, IrValue *end, IrValue **values)
{
    IrBuilder *b = chunks->b;
    unsigned all = count * inner->values.count;
    size_t size = (all + 1) * sizeof *values;
    Join again = end ? join_new(b, all + 1) : (Join){0};
    IrValue *const *before = end ? join_fall(b, &again, values)
                                 : arena_copy(inner->model->recurrences->arena, values, size);
    memcpy(values, before, size);
    turn_columns(inner, chunks, count, values[all], (Turns){.count = turns}, values);
    values[all] = flow_add(b, values[all], turns);
    if (end)
        join_jump_if(b, ir_compare(b, IR_NE, values[all], end), true, &again, values);
    return before;
}

/* The inner iterations, by whole blocks of each row and then one by one. */
static void walk_rows(InnerLoop *inner, const Chunk *chunks, unsigned count, unsigned turns,
                      IrValue **values)
{
    IrBuilder *b = chunks->b;
    unsigned all = count * inner->values.count;
    IrValue *ends[] = {ir_binary_const(b, IR_AND, chunks->inner_count, -(IrBits)turns),
                       chunks->inner_count};
    for (unsigned i = 0; i < COUNT_OF(ends); i++) {
        Join done = join_new(b, all + 1);
        join_jump_if(b, ir_compare(b, IR_EQ, values[all], ends[i]), true, &done, values);
        repeat_columns(inner, chunks, count, i ? 1 : turns, ends[i], values);
        values[all] = ends[i];
        memcpy(values, join_fall(b, &done, values), (all + 1) * sizeof *values);
    }
}

static void run_columns(const Body *body, Chunk *chunks, unsigned count)
{
    const Model *m = body->model;
    InnerLoop *inner = m->inner;
    unsigned each = inner->values.count, all = count * each;
    IrValue **values = ARENA_ARRAY(m->graph.survey->arena, IrValue *, all + 1);
    for (unsigned i = 0; i < all; i++) {
        chunk_mask(&chunks[i / each]);
        values[i] = widen(&chunks[i / each], inner->values.items[i % each].start);
    }
    values[all] = flow_number(chunks->b, 0);
    IrValue *const *before = values;
    if (chunks->inner_count && body->turns > 1)
        walk_rows(inner, chunks, count, body->turns, values);
    else
        before = repeat_columns(inner, chunks, count, body->turns, chunks->inner_count, values);
    for (unsigned i = 0; i < count; i++)
        VEC_FOR (node, &m->graph.inner) {
            const InnerValue *value = value_for(inner, *node);
            bool is_phi = (*node)->members[0] == value->recurrence->phi;
            chunk_set(
                &chunks[i], *node,
                (is_phi ? before : values)[i * each + (unsigned)(value - inner->values.items)]);
        }
}

/* One field of all the rows, a lane for each. */
static Held fold_rows(const Body *body, Chunk *chunk, Total *const *totals, const Field *field)
{
    IrBuilder *b = chunk->b;
    Total rows[MAX_LANES] = {{0}}, all = total_of(field);
    for (unsigned row = 0; row < chunk->lanes; row++)
        rows[row] = totals[row][field->index];
    all.from_zero = rows[0].from_zero;
    all.result = batch_fold(chunk, rows, chunk->lanes);
    IrValue *count = chunk->inner_count ? chunk->inner_count : flow_number(b, 1);
    IrValue *constant = body_constant(body->rows, b, field, count);
    if (constant)
        total_take(b, &all, ir_splat(b, constant, chunk->lanes));
    return total_held(b, field, &all);
}

static void run_rows(const Body *body, Chunk *chunk)
{
    const InnerLoop *inner = body->model->inner;
    Total **totals = loop_sweep_rows(body->rows, chunk);
    IrValue *starts[MAX_RECURRENCES];
    Held fields[MAX_RECURRENCES * MAX_FIELDS];
    VEC_FOR (node, &body->model->graph.inner) {
        const InnerValue *value = value_for(inner, *node);
        const Reduction *r = value->recurrence;
        FOR_FIELDS (field, r)
            fields[field->index] = fold_rows(body, chunk, totals, field);
        starts[r->index] = widen(chunk, value->start);
        chunk_set(chunk, *node, reduction_finish(chunk->b, r, &(Folded){starts, .fields = fields}));
    }
}

void outer_run(const Body *body, Chunk *chunks, unsigned count)
{
    if (!body->rows)
        run_columns(body, chunks, count);
    for (unsigned i = 0; body->rows && i < count; i++)
        run_rows(body, &chunks[i]);
}
