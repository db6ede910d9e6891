#include "vectorize/loop/nest.h"

#include "vectorize/loop/loop.h"

#include <stdlib.h>
#include <string.h>

/* Longer rows gain more from being aligned than from sharing a fold. */
enum { LONGEST_ROW_STEPS = 16 };

const Loop *nest_inner_loop(const Loop *outer)
{
    const Loop *inner = outer->children.count == 1 ? outer->children.items[0] : NULL;
    return inner && inner->blocks.count == 1 && inner->preheader ? inner : NULL;
}

bool nest_has_one_count(Inductions *outer, const Counter *counter)
{
    Step value, bound;
    return counter->value && induction_step(outer, counter->value, &value) &&
           induction_step(outer, counter->bound, &bound) && value.scale == bound.scale &&
           value.factor == bound.factor &&
           (step_is_zero(value) || ir_bits(counter->value->type) == 64);
}

/* One recurrence's phi may be the update of another, which then lags behind it. */
static const Recurrence *recurrence_for(const Nest *nest, const IrValue *value)
{
    const Recurrence *found = recurrence_of(nest->inner->recurrences, value);
    VEC_FOR (r, &nest->inner->recurrences->all)
        found = !found && value == r->update ? r : found;
    return found;
}

/* Whether all that is used after the inner loop is what it carries round, counters aside. */
static bool has_plain_results(const Model *m)
{
    const Nest *nest = m->nest;
    VEC_FOR (block, &m->loop->blocks)
        for (const IrValue *user = *block == nest->loop->header ? NULL : (*block)->first; user;
             user = user->next)
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (user->operands[i]->block == nest->loop->header &&
                    !recurrence_for(nest, user->operands[i]))
                    return false;
    return true;
}

bool nest_find(Model *model)
{
    const Loop *loop = nest_inner_loop(model->loop);
    if (!loop)
        return refuse(&model->graph.refusal, REFUSAL_BRANCHES, NO_LOC);
    Nest *nest = model->nest = ARENA_NEW(model->graph.survey->arena, Nest);
    nest->loop = loop;
    nest->inner = model_of_loop(model->graph.survey, loop, model->graph.plan);
    return (has_plain_results(model) &&
            nest_has_one_count(model->recurrences->inductions, nest->inner->counter)) ||
           refuse(&model->graph.refusal, REFUSAL_BRANCHES, NO_LOC);
}

static InnerValue *value_for(const Nest *nest, const Node *node)
{
    VEC_FOR (value, &nest->values)
        if (value->recurrence == recurrence_for(nest, node->members[0]))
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
    const Recurrence *r = recurrence_for(m->nest, node->members[0]);
    if (value_for(m->nest, node))
        return true;
    if (!r || recurrence_sources(m->recurrences, r->update) || node->type == IR_I1)
        return false;
    InnerValue value = {r, model_use(m, narrowed_bundle(&m->graph, r->start)), NULL};
    VEC_PUSH(m->graph.survey->arena, &m->nest->values, value);
    return value.start != NULL;
}

/* Whether neighbouring iterations of the outer loop read neighbouring elements. */
static bool columns_are_neighbours(const Model *m)
{
    IR_FOR_VALUES (value, m->nest->loop->header) {
        Step step;
        if (is_load(value) &&
            (!induction_step(m->recurrences->inductions, value->operands[0], &step) ||
             !(step_is_zero(step) || step_is(step, ir_size(value->type)))))
            return false;
    }
    return true;
}

static bool suits_rows(const Model *m)
{
    const Model *inner = m->nest->inner;
    bool suits = !inner->graph.refusal.code && !inner->revisits &&
                 !(inner->traits & (NODE_UNMASKED | NODE_IN_TURN)) &&
                 !(inner->traits & NODE_SCATTERED && columns_are_neighbours(m));
    VEC_FOR (r, &inner->recurrences->all)
        suits &= (r->form == RECURRENCE_FOLD || r->form == RECURRENCE_BEST) && !r->cap &&
                 !r->choice.leaves_nan && !r->is_wide && !r->inner_sums.count && r->type != IR_I1;
    VEC_FOR (stream, &inner->streams)
        suits &= !stream->shared;
    VEC_FOR (node, &m->graph.inner)
        suits &= (*node)->members[0]->op != IR_PHI;
    return suits;
}

static bool find_columns(Model *m)
{
    Nest *nest = m->nest;
    nest->columns = (Graph){.survey = m->graph.survey,
                            .plan = m->graph.plan,
                            .place = m->graph.place,
                            .recurrences = m->recurrences,
                            .within_inner = true};
    for (uint32_t i = 0, known = 0; i < nest->values.count; i++) {
        Node *next =
            model_use(m, narrowed_bundle(&nest->columns, nest->values.items[i].recurrence->update));
        nest->values.items[i].next = next;
        for (; next && known < nest->columns.inner.count; known++)
            if (!add_value(m, nest->columns.inner.items[known]))
                return false;
        if (!next)
            return false;
    }
    return true;
}

bool nest_complete(Model *model)
{
    Nest *nest = model->nest;
    bool works = !model->exits.count && !model->recurrences->previous && model->graph.inner.count;
    for (uint32_t i = 0; works && i < model->graph.inner.count; i++)
        works = add_value(model, model->graph.inner.items[i]);
    nest->by_rows = works && suits_rows(model);
    if (nest->by_rows) {
        IR_FOR_VALUES (value, nest->loop->header) {
            Step step;
            nest->shares_loads |=
                is_load(value) &&
                induction_step(model->recurrences->inductions, value->operands[0], &step) &&
                step_is_zero(step);
        }
        model->traits |= NODE_UNMASKED;
    }
    return nest->by_rows || (works && find_columns(model)) ||
           refuse(&model->graph.refusal, REFUSAL_BRANCHES, NO_LOC);
}

/* How many inner iterations read a block of a row, if the rows lie apart; else 1. */
static unsigned turns_in_block(const Model *m)
{
    const Nest *nest = m->nest;
    unsigned turns = 1;
    VEC_FOR (node, &m->graph.inner)
        if ((*node)->members[0]->op == IR_PHI)
            return 1;
    IR_FOR_VALUES (value, nest->loop->header) {
        Step down, along;
        if (value->op == IR_LOAD && LANE_BLOCK / ir_size(value->type) > turns &&
            induction_known(m->recurrences->inductions, value->operands[0], &down) &&
            induction_known(nest->inner->recurrences->inductions, value->operands[0], &along) &&
            step_is(along, ir_size(value->type)) &&
            (down.factor || llabs(down.scale) >= LANE_BLOCK))
            turns = LANE_BLOCK / ir_size(value->type);
    }
    return turns;
}

bool nest_plan(const Model *model, const Plan *plan, unsigned lanes)
{
    Nest *nest = model->nest;
    nest->rows_plan = *plan;
    nest->rows_plan.is_for_rows = true;
    nest->columns.plan = &nest->rows_plan;
    nest->turns = nest->by_rows || turns_in_block(model) > lanes ? 1 : turns_in_block(model);
    if (!nest->by_rows)
        return true;
    if (!body_plan(&nest->rows, nest->inner, &nest->rows_plan) ||
        nest->rows.ending == ENDING_SCALAR)
        return false;
    VEC_FOR (track, &nest->rows.tracks)
        if (!ir_is_vector(track->type) || ir_element(track->type) == IR_I1)
            return false;
    return true;
}

void nest_count(const Model *model, IrBuilder *b, Frame *origin, Join *scalar)
{
    Nest *nest = model->nest;
    Frame inner = frame_origin(b, nest->inner->recurrences, origin);
    nest->count = loop_count(b, &inner, scalar);
    if (!nest->by_rows)
        return;
    const Body *rows = &nest->rows;
    uint64_t longest =
        nest->shares_loads ? rows->longest_pass : LONGEST_ROW_STEPS * rows->iterations;
    if (longest)
        join_jump_if(b, flow_less(b, flow_number(b, (int64_t)longest), nest->count), true, scalar,
                     NULL);
    if (rows->ending == ENDING_OVERLAP)
        join_jump_if(b, flow_less(b, nest->count, flow_number(b, rows->iterations)), true, scalar,
                     NULL);
}

/* Inner iterations from `first` on, with `values`: all of the first chunk's, then the next's. */
static void turn_columns(Nest *nest, const Chunk *chunks, unsigned count, IrValue *first,
                         Turns turns, IrValue **values)
{
    Frame inner = frame_origin(chunks->origin->b, nest->inner->recurrences, chunks->origin);
    for (; turns.now < turns.count; turns.now++) {
        Frame frame = frame_at(&inner, chunks->b, first, turns.now);
        for (unsigned i = 0; i < count; i++) {
            IrValue **own = values + i * nest->values.count;
            Chunk chunk = chunks[i];
            chunk.graph = &nest->columns;
            chunk.origin = &frame;
            chunk.turns = &turns;
            chunk.values = (Map){0};
            VEC_FOR (node, &nest->columns.inner)
                chunk_set(&chunk, *node, own[value_for(nest, *node) - nest->values.items]);
            for (uint32_t k = 0; k < nest->values.count; k++)
                own[k] = widen(&chunk, nest->values.items[k].next);
        }
    }
}

/* Does `turns` inner iterations at a time, at least once, until the last of `values` is `end`.
 * Returns the values before the last time. With no `end`, there is no loop. */
static IrValue *const *repeat_columns(Nest *nest, const Chunk *chunks, unsigned count,
                                      unsigned turns, IrValue *end, IrValue **values)
{
    IrBuilder *b = chunks->b;
    unsigned all = count * nest->values.count;
    size_t size = (all + 1) * sizeof *values;
    Join again = end ? join_new(b, all + 1) : (Join){0};
    IrValue *const *before = end ? join_fall(b, &again, values)
                                 : arena_copy(nest->inner->recurrences->arena, values, size);
    memcpy(values, before, size);
    turn_columns(nest, chunks, count, values[all], (Turns){.count = turns}, values);
    values[all] = flow_add(b, values[all], turns);
    if (end)
        join_jump_if(b, ir_compare(b, IR_NE, values[all], end), true, &again, values);
    return before;
}

/* The inner iterations, by whole blocks of each row and then one by one. */
static void walk_rows(Nest *nest, const Chunk *chunks, unsigned count, IrValue **values)
{
    IrBuilder *b = chunks->b;
    unsigned all = count * nest->values.count;
    IrValue *ends[] = {ir_binary_const(b, IR_AND, nest->count, -(IrBits)nest->turns), nest->count};
    for (unsigned i = 0; i < COUNT_OF(ends); i++) {
        Join done = join_new(b, all + 1);
        join_jump_if(b, ir_compare(b, IR_EQ, values[all], ends[i]), true, &done, values);
        repeat_columns(nest, chunks, count, i ? 1 : nest->turns, ends[i], values);
        values[all] = ends[i];
        memcpy(values, join_fall(b, &done, values), (all + 1) * sizeof *values);
    }
}

static void run_columns(const Model *m, Chunk *chunks, unsigned count)
{
    Nest *nest = m->nest;
    unsigned each = nest->values.count, all = count * each;
    IrValue **values = ARENA_ARRAY(m->graph.survey->arena, IrValue *, all + 1);
    for (unsigned i = 0; i < all; i++) {
        chunk_mask(&chunks[i / each]);
        values[i] = widen(&chunks[i / each], nest->values.items[i % each].start);
    }
    values[all] = flow_number(chunks->b, 0);
    IrValue *const *before = values;
    if (nest->count && nest->turns > 1)
        walk_rows(nest, chunks, count, values);
    else
        before = repeat_columns(nest, chunks, count, nest->turns, nest->count, values);
    for (unsigned i = 0; i < count; i++)
        VEC_FOR (node, &m->graph.inner) {
            const InnerValue *value = value_for(nest, *node);
            bool is_phi = (*node)->members[0] == value->recurrence->phi;
            chunk_set(
                &chunks[i], *node,
                (is_phi ? before : values)[i * each + (unsigned)(value - nest->values.items)]);
        }
}

static void run_rows(const Model *m, Chunk *chunk)
{
    const Nest *nest = m->nest;
    const Recurrences *inner = nest->inner->recurrences;
    IrBuilder *b = chunk->b;
    Total *totals = loop_sweep_rows(&nest->rows, chunk, nest->count);
    VEC_FOR (node, &m->graph.inner) {
        const InnerValue *value = value_for(nest, *node);
        const Recurrence *r = value->recurrence;
        unsigned number = (unsigned)(r - inner->all.items);
        Total rows[MAX_LANES] = {{0}}, all = {.kind = r->kind, .type = r->type};
        for (unsigned row = 0; row < chunk->lanes; row++)
            rows[row] = totals[2 * (row * inner->all.count + number)];
        all.from_zero = rows[0].from_zero;
        all.result = batch_fold(chunk, rows, chunk->lanes);
        IrValue *constant =
            body_constant(&nest->rows, b, r, nest->count ? nest->count : flow_number(b, 1));
        if (constant)
            total_take(b, &all, ir_splat(b, constant, chunk->lanes));
        chunk_set(chunk, *node, loop_value_after(b, r, widen(chunk, value->start), &all));
    }
}

void nest_run(const Model *model, Chunk *chunks, unsigned count)
{
    if (!model->nest->by_rows)
        run_columns(model, chunks, count);
    for (unsigned i = 0; model->nest->by_rows && i < count; i++)
        run_rows(model, &chunks[i]);
    model->graph.plan->regroups |= model->nest->rows_plan.regroups;
}
