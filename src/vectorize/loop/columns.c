/* Runs the loops within a vectorised loop, for several of its chunks at once. Each iteration gets
 * chunks of its own, with a frame for that iteration and the vectors that are carried into it. */
#include "vectorize/loop/loop.h"
#include "vectorize/loop/outer.h"

#include <string.h>

static void run_within(Columns *c, const InnerLoop *outer, Chunk *chunks);

static void set_known(Columns *c, unsigned chunk, const IrValue *value, IrValue *vector)
{
    Arena *arena = c->model->nest->arena;
    c->known = c->known ? c->known : ARENA_ARRAY(arena, Map, c->count);
    *map_slot(arena, &c->known[chunk], &value->id, sizeof value->id) = vector;
}

void columns_finish(const Columns *c, Chunk *chunks)
{
    for (unsigned i = 0; c->known && i < c->count; i++)
        VEC_FOR (node, &chunks[i].graph->inner) {
            const IrValue *value = (*node)->members[0];
            IrValue *vector = map_get(&c->known[i], &value->id, sizeof value->id);
            if (vector)
                chunk_set(&chunks[i], *node, vector);
        }
}

IrValue **columns_start(Columns *c, const InnerLoop *loop, Chunk *chunks)
{
    unsigned each = loop->values.count, all = c->count * each;
    IrValue **state = ARENA_ARRAY(c->model->nest->arena, IrValue *, all + 1);
    for (unsigned i = 0; i < c->count; i++)
        chunk_mask(&chunks[i]);
    for (unsigned i = 0; i < all; i++)
        state[i] = widen(&chunks[i / each], loop->values.items[i % each].start);
    state[all] = flow_number(chunks->b, 0);
    return state;
}

/* The chunks of one iteration of the loop. */
static Chunk *enter(const Columns *c, InnerLoop *loop, const Chunk *chunks, Frame *starts,
                    IrValue *iteration, Turns *turns)
{
    Arena *arena = c->model->nest->arena;
    Chunk *own = arena_copy(arena, chunks, c->count * sizeof *chunks);
    IrBuilder *b = chunks->b;
    /* What the loops within it first ask of the frame is computed ahead of them. */
    if (!loop->model && c->model->inner->counts) {
        IrBuilder early = flow_mark(b);
        b = arena_copy(arena, &early, sizeof early);
    }
    for (unsigned i = 0; i < c->count; i++) {
        Frame frame = frame_at(&starts[i], b, iteration, turns->now);
        bool is_shared = i > 0 && chunks[i].origin == chunks[i - 1].origin;
        own[i].origin = is_shared ? own[i - 1].origin : arena_copy(arena, &frame, sizeof frame);
        own[i].graph = &loop->graph;
        own[i].turns = loop->model ? &turns[i] : NULL;
        own[i].values = (Map){0};
    }
    return own;
}

static void set_results(Columns *c, const InnerLoop *loop, IrValue *const *state)
{
    unsigned each = loop->values.count;
    for (unsigned i = 0; i < c->count * each; i++)
        set_known(c, i / each, loop->values.items[i % each].result, state[i]);
}

/* Those of one iteration of the leaf, whose loads have all been done but for these values. */
static void make_stores(const Model *m, Chunk *chunk)
{
    Stores stores = {0};
    VEC_FOR (output, &m->outputs)
        if (outer_stores(m, output)) {
            const IrValue *store = output->stores.items[0];
            IrValue *guard = output->guard ? widen(chunk, output->guard) : NULL;
            VEC_PUSH(m->nest->arena, &stores,
                     (Store){chunk_address(chunk, store, output->step, chunk->elements[0]),
                             widen(chunk, output->node),
                             mask_both(chunk->b, chunk_mask(chunk), guard), store->loc});
        }
    stores_step(chunk->b, stores);
}

static void take_turns(Columns *c, InnerLoop *loop, const Chunk *chunks, unsigned count,
                       IrValue **state)
{
    unsigned each = loop->values.count, all = c->count * each;
    Frame *starts = ARENA_ARRAY(c->model->nest->arena, Frame, c->count);
    Turns *turns = ARENA_ARRAY(c->model->nest->arena, Turns, c->count);
    for (unsigned i = 0; i < c->count; i++)
        starts[i] = frame_origin(chunks[i].origin->b, loop->level->inductions, chunks[i].origin);
    for (unsigned now = 0; now < count; now++) {
        for (unsigned i = 0; i < c->count; i++)
            turns[i] = (Turns){count, now, turns[i].blocks};
        Chunk *own = enter(c, loop, chunks, starts, state[all], turns);
        for (unsigned i = 0; i < all; i++)
            set_known(c, i / each, loop->values.items[i % each].phi, state[i]);
        columns_finish(c, own);
        run_within(c, loop, own);
        for (unsigned i = 0; i < c->count; i++) {
            if (c->visit && loop->model)
                c->visit(c, &own[i], i);
            for (unsigned k = 0; k < each; k++)
                state[i * each + k] = widen(&own[i], loop->values.items[k].next);
            make_stores(c->model, &own[i]);
        }
    }
    state[all] = flow_add(chunks->b, state[all], count);
}

/* Does `turns` iterations at a time, at least once. */
static void repeat(Columns *c, InnerLoop *loop, const Chunk *chunks, unsigned turns,
                   IrValue **state, IrValue *end)
{
    IrBuilder *b = chunks->b;
    unsigned all = c->count * loop->values.count;
    Join again = join_new(b, all + 1);
    memcpy(state, join_fall(b, &again, state), (all + 1) * sizeof *state);
    take_turns(c, loop, chunks, turns, state);
    join_jump_if(b, ir_compare(b, IR_NE, state[all], end), true, &again, state);
}

/* The iterations, by whole blocks of each row and then one by one. */
static void walk_rows(Columns *c, InnerLoop *loop, const Chunk *chunks, IrValue **state,
                      IrValue *end)
{
    IrBuilder *b = chunks->b;
    unsigned all = c->count * loop->values.count;
    IrValue *ends[] = {ir_binary_const(b, IR_AND, end, -(IrBits)c->turns), end};
    for (unsigned i = 0; i < COUNT_OF(ends); i++) {
        Join done = join_new(b, all + 1);
        join_jump_if(b, ir_compare(b, IR_EQ, state[all], ends[i]), true, &done, state);
        repeat(c, loop, chunks, i ? 1 : c->turns, state, ends[i]);
        state[all] = ends[i];
        memcpy(state, join_fall(b, &done, state), (all + 1) * sizeof *state);
    }
}

void columns_repeat(Columns *c, InnerLoop *loop, const Chunk *chunks, IrValue **state, IrValue *end)
{
    unsigned turns = loop->model ? c->turns : 1;
    for (unsigned i = 0; !end && i <= (loop->model && c->model->inner->rehearses_twice); i++)
        take_turns(c, loop, chunks, turns, state);
    if (end && turns > 1)
        walk_rows(c, loop, chunks, state, end);
    else if (end)
        repeat(c, loop, chunks, 1, state, end);
    set_results(c, loop, state);
}

/* The leaf's count in the iteration that is `later` than the chunk's first. */
static IrValue *leaf_count(const Inner *inner, const Chunk *chunk, IrValue *later)
{
    IrBuilder *b = chunk->b;
    IrValue *number =
        ir_binary(b, IR_ADD, flow_add(b, chunk->iteration, chunk->elements[0]), later);
    return ir_binary(b, IR_ADD, inner->first_count,
                     ir_binary_const(b, IR_MUL, number, (IrBits)inner->slope));
}

/* How much greater than the first lane's the count of each lane is. */
static IrValue *count_gains(const Inner *inner, const Chunk *chunk, IrType type)
{
    uint64_t gains[MAX_LANES];
    for (unsigned i = 0; i < chunk->lanes; i++)
        gains[i] = (uint64_t)(inner->slope * i);
    return ir_const_lanes(chunk->b->function, ir_vector(type, chunk->lanes), gains);
}

/* The iterations up to `end` that only some lanes have. The others keep their values. */
static void finish_longer_rows(Columns *c, InnerLoop *leaf, Chunk *chunks, IrValue **state,
                               IrValue *end)
{
    const Inner *inner = c->model->inner;
    Arena *arena = c->model->nest->arena;
    IrBuilder *b = chunks->b;
    unsigned each = leaf->values.count, all = c->count * each;
    Join done = join_new(b, all), again = join_new(b, all + 1);
    IrValue **firsts = ARENA_ARRAY(arena, IrValue *, c->count);
    for (unsigned i = 0; i < c->count; i++)
        firsts[i] = leaf_count(inner, &chunks[i], flow_number(b, 0));
    join_jump_if(b, ir_compare(b, IR_EQ, state[all], end), true, &done, state);
    IrValue **before = join_fall(b, &again, state);
    Chunk *own = arena_copy(arena, chunks, c->count * sizeof *chunks);
    for (unsigned i = 0; i < c->count; i++) {
        IrValue *past = ir_resize(b, IR_I32, flow_subtract(b, before[all], firsts[i]), false);
        IrValue *goes_on = ir_compare(b, IR_GT | IR_SIGNED, count_gains(inner, &own[i], IR_I32),
                                      ir_splat(b, past, own[i].lanes));
        own[i].range = mask_both(b, chunk_running(&chunks[i]), goes_on);
        own[i].exist = false;
    }
    memcpy(state, before, (all + 1) * sizeof *state);
    take_turns(c, leaf, own, 1, state);
    for (unsigned i = 0; i < all; i++)
        state[i] = ir_select(b, own[i / each].range, state[i], before[i]);
    join_jump_if(b, ir_compare(b, IR_NE, state[all], end), true, &again, state);
    set_results(c, leaf, join_fall(b, &done, state));
}

/* All lanes go as far as the shortest row, which is the first or the last. */
static void run_triangle(Columns *c, InnerLoop *leaf, Chunk *chunks)
{
    const Inner *inner = c->model->inner;
    IrBuilder *b = chunks->b;
    const Chunk *last = &chunks[c->count - 1];
    IrValue *lanes = last->to && !last->exist ? flow_add(b, last->to, -last->elements[0])
                                              : flow_number(b, last->lanes);
    IrValue *ends[] = {leaf_count(inner, chunks, flow_number(b, 0)),
                       leaf_count(inner, last, flow_add(b, lanes, -1))};
    IrValue **state = columns_start(c, leaf, chunks);
    columns_repeat(c, leaf, chunks, state, ends[inner->slope < 0]);
    finish_longer_rows(c, leaf, chunks, state, ends[inner->slope > 0]);
}

/* Each row's count in its lane. */
static IrValue *row_counts(const Inner *inner, const Chunk *chunk, IrValue *count, IrType type)
{
    IrBuilder *b = chunk->b;
    bool slopes = count && inner->slope;
    count = slopes ? leaf_count(inner, chunk, flow_number(b, 0)) : count;
    count = ir_splat(b, ir_resize(b, type, count ? count : flow_number(b, 1), false), chunk->lanes);
    return slopes ? ir_binary(b, IR_ADD, count, count_gains(inner, chunk, type)) : count;
}

/* One field of all the rows, a lane for each. */
static Held fold_rows(const Columns *c, Chunk *chunk, Total *const *totals, const Field *field,
                      IrValue *count)
{
    IrBuilder *b = chunk->b;
    Total rows[MAX_LANES] = {{0}}, all = total_of(field);
    for (unsigned row = 0; row < chunk->lanes; row++)
        rows[row] = totals[row][field->index];
    all.from_zero = rows[0].from_zero;
    all.result = batch_fold(chunk, rows, chunk->lanes);
    IrValue *each = body_constant(c->rows, b, field, flow_number(b, 1));
    if (each)
        total_take(b, &all,
                   ir_binary(b, IR_MUL, row_counts(c->model->inner, chunk, count, each->type),
                             ir_splat(b, each, chunk->lanes)));
    return total_held(b, field, &all);
}

static void sweep_rows(const Columns *c, const Chunk *chunk, IrValue *count, State *state)
{
    const Inner *inner = c->model->inner;
    IrValue *counts[MAX_LANES];
    for (unsigned row = 0; row < chunk->lanes; row++)
        counts[row] = count && inner->slope
                          ? leaf_count(inner, chunk, loop_row_of_lane(chunk->b, chunk, row))
                          : count;
    loop_sweep_rows(c->rows, chunk, counts, inner->slope < 0 ? chunk->lanes - 1 : 0, state);
}

/* The same in each iteration of `around`, with no fold between them. */
static void sweep_blocks(const Columns *c, InnerLoop *around, const Chunk *chunk, IrValue *count,
                         IrValue *blocks, State *state)
{
    IrBuilder *b = chunk->b;
    unsigned all = state->count;
    IrValue **values = ARENA_ARRAY(c->model->nest->arena, IrValue *, all + 1);
    memcpy(values, state->values, all * sizeof *values);
    values[all] = flow_number(b, 0);
    Join again = join_new(b, all + 1);
    state->values = join_fall(b, &again, values);
    Frame start = frame_origin(chunk->origin->b, around->level->inductions, chunk->origin);
    sweep_rows(c,
               enter(&(Columns){c->model, .count = 1}, around, chunk, &start, again.phis[all],
                     &(Turns){0}),
               count, state);
    memcpy(values, state->values, all * sizeof *values);
    values[all] = flow_add(b, again.phis[all], 1);
    join_jump_if(b, ir_compare(b, IR_NE, values[all], blocks), true, &again, values);
}

/* `loop` is the leaf, or the loop around it that only passes its sums on. */
static void run_rows(Columns *c, InnerLoop *loop, Chunk *chunk, unsigned index)
{
    const Inner *inner = c->model->inner;
    const InnerLoop *leaf = inner->leaf;
    IrBuilder *b = chunk->b;
    IrValue *count = inner->counts ? inner->counts[leaf->level->index] : NULL;
    State state = body_start(c->rows, &(Frame){.b = b}, NULL, chunk->lanes, false);
    if (loop == leaf || !inner->counts) {
        sweep_rows(c, chunk, count, &state);
    } else {
        IrValue *blocks = inner->counts[loop->level->index];
        sweep_blocks(c, loop, chunk, count, blocks, &state);
        count = ir_binary(b, IR_MUL, count, blocks);
    }
    Total **totals = ARENA_ARRAY(c->model->nest->arena, Total *, chunk->lanes);
    for (unsigned row = 0; row < chunk->lanes; row++)
        totals[row] = body_totals(c->rows, b, state.values + row * c->rows->accumulators, NULL);
    IrValue *starts[MAX_RECURRENCES];
    Held fields[MAX_RECURRENCES * MAX_FIELDS];
    VEC_FOR (value, &loop->values)
        VEC_FOR (r, &leaf->model->recurrences->all) {
            if (r->result != value->result)
                continue;
            FOR_FIELDS (field, r)
                fields[field->index] = fold_rows(c, chunk, totals, field, count);
            starts[r->index] = widen(chunk, value->start);
            set_known(c, index, value->result,
                      reduction_finish(b, r, &(Folded){starts, .fields = fields}));
        }
}

/* Whether all that the loop carries are the leaf's sums, which nothing else sees meanwhile. */
static bool passes_sums_on(const Columns *c, const InnerLoop *loop)
{
    const Inner *inner = c->model->inner;
    const InnerLoop *leaf = inner->leaf;
    bool passes = leaf->outer == loop && inner->counts && !inner->slope && !c->rows->longest_pass &&
                  loop->values.count == leaf->values.count;
    VEC_FOR (value, &leaf->values) {
        const IrValue *start = ir_phi_value(value->phi, leaf->level->loop->preheader);
        passes = passes && start->op == IR_PHI && start->block == loop->level->loop->header &&
                 ir_phi_value(start, loop->level->loop->latch) == value->result &&
                 c->model->graph.survey->uses[start->id] == 1;
    }
    return passes;
}

/* A loop that carries nothing may still end with the result of one within it. */
static bool has_results(const Inner *inner, const InnerLoop *loop)
{
    VEC_FOR (other, &inner->loops)
        if ((*other)->values.count &&
            loop_contains(loop->level->loop, (*other)->level->loop->header))
            return true;
    return false;
}

static void run_within(Columns *c, const InnerLoop *outer, Chunk *chunks)
{
    const Inner *inner = c->model->inner;
    VEC_FOR (at, &inner->loops) {
        InnerLoop *loop = *at;
        IrValue *count = inner->counts ? inner->counts[loop->level->index] : NULL;
        if (loop->outer != outer || !has_results(inner, loop))
            continue;
        if (c->rows && (loop->model || passes_sums_on(c, loop)))
            for (unsigned i = 0; i < c->count; i++)
                run_rows(c, loop, &chunks[i], i);
        else if (count && inner->slope && loop == inner->leaf)
            run_triangle(c, loop, chunks);
        else
            columns_repeat(c, loop, chunks, columns_start(c, loop, chunks), count);
        columns_finish(c, chunks);
    }
}

void columns_run(Columns *columns, Chunk *chunks)
{
    /* A limit on several steps falls within the last. */
    for (unsigned i = 0; !columns->visit && i + 1 < columns->count; i++)
        chunks[i].to = NULL;
    run_within(columns, NULL, chunks);
}
