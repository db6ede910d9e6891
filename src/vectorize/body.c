/* Element k of a float sum always meets the same elements in the same order, wherever the first
 * step begins: aligning the loads only rotates the lanes, and the fold does not care. */
#include "vectorize/body.h"

#include "vectorize/nest.h"

enum {
    LEAST_PASS = 4096,    /* iterations that a narrow accumulator must last */
    SEARCHED_STEPS = 256, /* a position is looked for again within about so many */
    MOST_SEPARATE = 8,    /* chunks of a step that each get an accumulator */
    SHARED_ACCUMULATORS = 4,
    MOST_ROWS = 8, /* of a nest, at once: each takes a register for its address */
};

static const Recurrence *owner_of(const Body *body, const Stream *stream)
{
    return &body->model->recurrences->all.items[stream->owners[0]];
}

/* The fewest iterations whose elements fill whole vectors, if those are few. */
static unsigned iterations_for(const Plan *plan, const Node *node, unsigned period)
{
    unsigned lanes = node_lanes(plan, node), even = period & -period;
    unsigned iterations = even < lanes ? lanes / even : 1;
    return iterations * period <= MOST_SEPARATE * lanes || period < lanes ? iterations : 1;
}

static unsigned choose_iterations(const Model *m, Plan *plan)
{
    unsigned most = 1, wide = plan->width / (m->least_bits ? m->least_bits : 32);
    bool by_lane = m->leaves_early || m->revisits;
    VEC_FOR (stream, &m->streams) {
        unsigned own = iterations_for(plan, stream->node, stream->period);
        most = own > most ? own : most;
        by_lane |= stream->period == 1 && stream->node->least_bits;
    }
    VEC_FOR (output, &m->outputs) {
        unsigned own = iterations_for(plan, output->node, output->period);
        most = own > most ? own : most;
        by_lane |= output->period == 1;
    }
    most = by_lane && wide > most ? wide : most;
    if (m->nest && m->nest->by_rows && most > MOST_ROWS)
        most = MOST_ROWS;
    if (most > 2 && plan->consulted >> KNOB_FEWER_LANES & 1)
        most = most >> plan->settings[KNOB_FEWER_LANES] < 2
                   ? 2
                   : most >> plan->settings[KNOB_FEWER_LANES];
    return m->traits & NODE_FROM_ZERO && most < 8 ? 8 : most;
}

static unsigned chunk_lanes(const Body *body, const Node *node, unsigned period)
{
    unsigned lanes = node_lanes(body->plan, node),
             all = power_of_two_above(body->iterations * period);
    return period == 1 || all < lanes ? all : lanes;
}

static void limit_pass(Body *body, uint64_t iterations)
{
    if (!body->longest_pass || iterations < body->longest_pass)
        body->longest_pass = iterations;
}

static void add_track(Body *body, const Stream *stream, Term term)
{
    Track track = {stream, term, chunk_lanes(body, stream->node, stream->period),
                   .first = body->accumulators};
    bool rounds = term.kind->traits & KIND_ROUNDS && term.form != TERM_ORDERED;
    track.chunks = (body->iterations * stream->period + track.lanes - 1) / track.lanes;
    bool separate = stream->shared || (rounds && track.chunks <= MOST_SEPARATE);
    track.count =
        separate || track.chunks < SHARED_ACCUMULATORS ? track.chunks : SHARED_ACCUMULATORS;
    track.type = term_accumulator(body->plan, &term, track.lanes, !separate && !rounds);
    track.count = ir_is_vector(track.type) ? track.count : 1;
    track.long_type = track.type;
    if (term.form == TERM_COUNT && !term.weight && stream->period == 1 &&
        term.guard->least_bits >= 32)
        track.long_type = ir_vector(ir_int_type(term.guard->least_bits), track.lanes);
    body->accumulators += track.count;
    body->rounds |= rounds;
    body->in_order |= term.form == TERM_ORDERED;
    if ((rounds && track.count < track.chunks) || term.form == TERM_POWERS)
        body->aligned.access = NULL;
    if (term.form == TERM_POWERS &&
        (body->ending == ENDING_OVERLAP || term.multiplier->op != IR_CONST))
        body->ending = ENDING_SCALAR;
    VEC_PUSH(body->model->graph.survey->arena, &body->tracks, track);
}

static void add_tracks(Body *body, const Stream *stream)
{
    Graph *graph = &body->model->graph;
    const Recurrence *r = owner_of(body, stream);
    TermForm form = r->errors                       ? TERM_COMPENSATED
                    : r->form == RECURRENCE_POWERS  ? TERM_POWERS
                    : r->form == RECURRENCE_ORDERED ? TERM_ORDERED
                                                    : TERM_PLAIN;
    if (form != TERM_PLAIN) {
        add_track(body, stream,
                  (Term){.form = form,
                         .kind = r->kind,
                         .x = graph_narrow(graph, stream->node, r->type),
                         .type = r->type,
                         .scale = 1,
                         .multiplier = r->multiplier});
        return;
    }
    if (r->is_wide) {
        Node *guard = stream->guard ? graph_narrow(graph, stream->guard, IR_I1) : NULL;
        add_track(
            body, stream,
            (Term){.kind = r->kind, .x = stream->node, .guard = guard, .type = IR_I64, .scale = 1});
        return;
    }
    Sum sum = {.graph = graph,
               .kind = stream->is_second && !r->is_wide ? kind_of(IR_OR) : r->kind,
               .type = stream->node->type,
               .elements = (uint64_t)LEAST_PASS * stream->period,
               .run = stream->shared,
               .from_zero = true};
    for (unsigned i = 0; i < stream->period; i++)
        sum.from_zero &= !stream->is_second &&
                         model_from_zero(&body->model->recurrences->all.items[stream->owners[i]]);
    sum_take(&sum, stream->node, stream->guard);
    VEC_FOR (term, &sum.terms)
        add_track(body, stream, *term);
    for (unsigned i = 0; i < stream->period; i++)
        body->constants[stream->owners[i]] += sum.each + (i ? 0 : sum.all);
    if (sum.capacity)
        limit_pass(body, sum.capacity / stream->period);
}

static void find_previous(Body *body, Map *seen, const Node *node)
{
    Arena *arena = body->model->graph.survey->arena;
    if (!node || !(node->traits & NODE_IN_TURN) || map_get(seen, &node, sizeof node))
        return;
    *map_slot(arena, seen, &node, sizeof node) = seen;
    if (node->kind == NODE_PREVIOUS)
        VEC_PUSH(arena, &body->previous, node);
    for (unsigned i = 0; i < COUNT_OF(node->in); i++)
        find_previous(body, seen, node->in[i]);
}

/* Stores gain most from alignment, and then the loads that move the most bytes. */
static Span choose_aligned(const Body *body)
{
    const Model *m = body->model;
    Span best = {0};
    if (m->traits & (NODE_FROM_ZERO | NODE_UNMASKED) || m->nest || body->iterations == 1)
        return best;
    VEC_FOR (block, &m->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            Step step;
            if (!(is_load(value) || is_store(value)) ||
                !induction_known(m->recurrences->inductions, value->operands[0], &step) ||
                step.factor)
                continue;
            int64_t bytes =
                (m->backwards ? -step.scale : step.scale) + (is_store(value) ? MAX_LANES : 0);
            Address own = survey_address(m->graph.survey, value);
            Address known = best.access ? survey_address(m->graph.survey, best.access) : own;
            if (bytes > best.bytes ||
                (best.access && own.origin == known.origin && own.offset < known.offset))
                best = (Span){.access = value,
                              .bytes = bytes > best.bytes ? bytes : best.bytes,
                              .step = step};
        }
    return best;
}

static Ending choose_ending(const Model *m, const Plan *plan)
{
    if (m->traits & NODE_UNMASKED)
        return ENDING_SCALAR;
    bool rounds = false;
    VEC_FOR (r, &m->recurrences->all)
        rounds |= r->form == RECURRENCE_FOLD && r->kind->traits & KIND_ROUNDS;
    /* Only masks let a float sum be aligned. */
    if (plan->target->mask_registers ||
        (rounds && !m->outputs.count && !m->nest &&
         !(m->traits & (NODE_SCATTERED | NODE_FROM_ZERO)) && m->least_bits &&
         target_masks_loads(plan->target, ir_int_type(m->least_bits))))
        return ENDING_MASK;
    return m->outputs.count || m->traits & NODE_IN_TURN ? ENDING_SCALAR : ENDING_OVERLAP;
}

bool body_plan(Body *body, Model *model, Plan *plan)
{
    Map seen = {0};
    model->graph.plan = plan;
    if (model->traits & NODE_UNMASKED)
        plan_setting(plan, KNOB_FEWER_LANES);
    *body = (Body){.model = model, .plan = plan, .iterations = choose_iterations(model, plan)};
    body->ending = body->iterations == 1 ? ENDING_SCALAR : choose_ending(model, plan);
    body->aligned = choose_aligned(body);
    VEC_FOR (stream, &model->streams)
        add_tracks(body, stream);
    VEC_FOR (track, &body->tracks) {
        const Node *nodes[] = {track->term.x, track->term.y, track->term.guard};
        for (unsigned i = 0; i < COUNT_OF(nodes); i++)
            find_previous(body, &seen, nodes[i]);
    }
    VEC_FOR (output, &model->outputs) {
        find_previous(body, &seen, output->node);
        find_previous(body, &seen, output->guard);
    }
    VEC_FOR (r, &model->recurrences->all)
        if (r->best || r->cap || r->is_wide)
            limit_pass(body, r->best ? 2 * SEARCHED_STEPS * body->iterations : INT32_MAX);
    if (body->ending == ENDING_SCALAR ||
        (body->ending == ENDING_OVERLAP && (body->rounds || body->in_order)))
        body->aligned.access = NULL;
    return (!model->nest || nest_plan(model->nest, plan)) &&
           (!model->safe_iterations || body->iterations <= model->safe_iterations);
}

static State new_state(const Body *body, unsigned sets)
{
    unsigned count = sets * body->accumulators + body->previous.count;
    return (State){ARENA_ARRAY(body->model->graph.survey->arena, IrValue *, count), sets, count};
}

static IrValue **previous_of(const Body *body, const State *state)
{
    return state->values + state->sets * body->accumulators;
}

State body_start(const Body *body, Frame *frame, IrValue *const *values, unsigned sets,
                 bool is_long)
{
    IrBuilder *b = frame->b;
    State state = new_state(body, sets);
    VEC_FOR (track, &body->tracks) {
        IrValue *neutral = term_neutral(b, &track->term, is_long ? track->long_type : track->type);
        for (unsigned i = 0; i < sets * track->count; i++)
            state.values[i / track->count * body->accumulators + track->first + i % track->count] =
                neutral;
        IrValue **last = &state.values[(sets - 1) * body->accumulators + track->first];
        if (track->term.form != TERM_ORDERED && track->term.form != TERM_POWERS)
            continue;
        IrValue *start = values[track->stream->owners[0]];
        if (track->term.form == TERM_ORDERED)
            *last = start;
        /* It is the element before the first. */
        if (track->term.form == TERM_POWERS && !ir_is_const(start, 0))
            *last = ir_insert_lane(b, neutral, ir_resize(b, track->term.type, start, false),
                                   track->lanes - 1);
    }
    for (uint32_t i = 0; i < body->previous.count; i++)
        previous_of(body, &state)[i] =
            widen_before(frame, body->previous.items[i], body->iterations);
    return state;
}

/* Chunk `index` of the step whose own chunk is `whole`. */
static Chunk *chunk_within(const Body *body, Chunk *whole, unsigned period, unsigned lanes,
                           unsigned index)
{
    if (period == 1)
        return whole;
    unsigned size = body->iterations * period, first = index * lanes;
    unsigned step = (unsigned)whole->elements[0] / body->iterations;
    Chunk chunk = chunk_of(whole, period, step * size + first, lanes);
    for (unsigned i = size - first; i < lanes; i++)
        chunk.elements[i] = -1;
    chunk.is_step = size <= lanes;
    chunk.on = low_lanes(size - first < lanes ? size - first : lanes);
    return arena_copy(whole->graph->survey->arena, &chunk, sizeof chunk);
}

static void do_step(const Body *body, Chunk *whole, IrValue **set, unsigned distance)
{
    typedef struct {
        IrValue *pointer, *value, *mask;
    } Store;
    VEC(Store) stores = {0};
    VEC_FOR (track, &body->tracks)
        for (unsigned i = 0; i < track->chunks; i++) {
            IrValue **own = &set[track->first + i % track->count];
            Chunk *chunk = chunk_within(body, whole, track->stream->period, track->lanes, i);
            *own = term_accumulate(chunk, &track->term, *own, distance);
        }
    VEC_FOR (output, &body->model->outputs) {
        unsigned period = output->period, lanes = chunk_lanes(body, output->node, period);
        for (unsigned i = 0; i * lanes < body->iterations * period; i++) {
            Chunk *chunk = chunk_within(body, whole, period, lanes, i);
            int64_t first = chunk->elements[0];
            IrValue *pointer = chunk_address(chunk, output->store, output->step, first / period);
            IrValue *guard = output->guard ? widen(chunk, output->guard) : NULL;
            VEC_PUSH(
                whole->graph->survey->arena, &stores,
                (Store){ir_offset(chunk->b, pointer, first % period * ir_size(output->node->type)),
                        widen(chunk, output->node), mask_both(chunk->b, chunk_mask(chunk), guard)});
        }
    }
    VEC_FOR (store, &stores)
        vector_store(whole->b, store->pointer, store->value, store->mask);
}

void body_steps(const Body *body, const Chunk *place, unsigned steps, State *state)
{
    Arena *arena = body->model->graph.survey->arena;
    unsigned lanes = body->iterations;
    Chunk *chunks = ARENA_ARRAY(arena, Chunk, steps);
    CarriedList carried = {0};

    for (uint32_t i = 0; i < body->previous.count; i++)
        VEC_PUSH(arena, &carried, (Carried){body->previous.items[i], previous_of(body, state)[i]});
    for (unsigned step = 0; step < steps; step++) {
        chunks[step] = chunk_of(place, 1, step * lanes, lanes);
        chunks[step].carried = &carried;
        for (unsigned i = 0; body->model->backwards && i < lanes; i++)
            chunks[step].elements[i] = (int)((step + 1) * lanes - 1 - i);
    }
    if (body->model->nest)
        nest_run(body->model, chunks, steps);
    for (unsigned step = 0; step < steps; step++)
        do_step(body, &chunks[step], state->values + step % state->sets * body->accumulators,
                state->sets * lanes);
    for (uint32_t i = 0; i < carried.count; i++)
        previous_of(body, state)[i] = carried.items[i].vector;
}

void body_rotate(const Body *body, State *state)
{
    State rotated = new_state(body, state->sets);
    unsigned all = state->sets * body->accumulators;
    for (unsigned i = 0; i < state->count; i++)
        rotated.values[i] = state->values[i < all ? (i + body->accumulators) % all : i];
    *state = rotated;
}

State body_combine(const Body *body, IrBuilder *b, State state)
{
    while (state.sets > 1) {
        State half = new_state(body, state.sets / 2);
        for (unsigned set = 0; set < half.sets; set++)
            VEC_FOR (track, &body->tracks)
                for (unsigned i = 0; i < track->count; i++) {
                    unsigned at = set * body->accumulators + track->first + i;
                    IrValue *later = state.values[at + half.sets * body->accumulators];
                    half.values[at] = term_combine(b, &track->term, state.values[at], later,
                                                   half.sets * body->iterations);
                }
        for (uint32_t i = 0; i < body->previous.count; i++)
            previous_of(body, &half)[i] = previous_of(body, &state)[i];
        state = half;
    }
    VEC_FOR (track, &body->tracks) {
        IrValue **count = &state.values[track->first];
        if ((*count)->type == track->type)
            continue;
        *count = ir_resize(b, track->type, *count, false);
        fold_together(b, body->plan, IR_ADD, count, 1);
    }
    return state;
}

void body_add_kept(const Body *body, IrBuilder *b, State *state, const State *kept)
{
    VEC_FOR (track, &body->tracks)
        for (unsigned i = track->first; i < track->first + track->count; i++) {
            IrValue *own = state->values[i];
            if (track->term.kind->traits & KIND_ROUNDS && body->aligned.access) {
                fold_together(b, body->plan, track->term.kind->op, &own, 1);
                own = ir_insert_lane(b, term_neutral(b, &track->term, track->type), own, 0);
            }
            state->values[i] = term_combine(b, &track->term, kept->values[i], own, 0);
        }
}

/* Horner's rule, by halves. */
static IrValue *fold_powers(IrBuilder *b, const Term *term, IrValue *vector)
{
    for (unsigned half = ir_lanes(vector->type) / 2; half > 0; half /= 2) {
        IrValue *earlier = vector_half(b, vector, 0);
        vector = term_combine(b, term, earlier, vector_half(b, vector, 1), half);
    }
    return vector;
}

/* Each lane times the power for the iterations that came after its last. */
static IrValue *with_powers(IrBuilder *b, const Track *track, IrValue *accumulator, IrValue *last)
{
    if (!last)
        return fold_powers(b, &track->term, accumulator);
    IrModule *module = b->function->module;
    unsigned lanes = track->lanes, size = ir_size(track->term.type);
    uint8_t *bytes = ARENA_ARRAY(module->arena, uint8_t, 2 * lanes * size);
    for (unsigned i = 0; i < 2 * lanes * size; i++)
        bytes[i] =
            (uint8_t)(wrapping_power(track->term.multiplier->bits, lanes - 1 - i / size % lanes) >>
                      i % size * 8);
    IrValue *end =
        ir_offset(b, ir_constant_table(b->function, bytes, 2 * lanes * size), lanes * size);
    IrValue *start = ir_binary(b, IR_PTRADD, end, ir_binary_const(b, IR_MUL, last, -(IrBits)size));
    return ir_binary(b, IR_MUL, accumulator, ir_load(b, track->type, start));
}

static Accurate fold_accurately(IrBuilder *b, Accurate x)
{
    for (unsigned half = ir_lanes(x.high->type) / 2; half > 0; half /= 2) {
        Accurate parts[2];
        for (unsigned i = 0; i < 2; i++)
            parts[i] = (Accurate){vector_half(b, x.high, i), vector_half(b, x.low, i)};
        x = accurate_add(b, parts[0], parts[1]);
    }
    return x;
}

static void fold_track(const Body *body, IrBuilder *b, const Track *track, IrValue *const *own,
                       Total *totals)
{
    Arena *arena = body->model->graph.survey->arena;
    const Stream *stream = track->stream;
    unsigned period = stream->period;
    Total *total = &totals[2 * stream->owners[0] + stream->is_second];
    if (track->term.form == TERM_COMPENSATED) {
        Accurate sum = fold_accurately(b, term_halves(b, *own));
        sum = total->result ? accurate_add(b, (Accurate){total[0].result, total[1].result}, sum)
                            : sum;
        total[0].result = sum.high;
        total[1].result = sum.low;
        return;
    }
    bool rotates = track->term.kind->traits & KIND_ROUNDS && body->aligned.access && period > 1;
    if (!stream->shared && !(rotates && ir_is_vector(track->type))) {
        for (unsigned i = 0; i < track->count; i++)
            total_add(arena, total, &track->term, own[i], period);
        return;
    }
    IrValue *all = vector_join(b, own, track->count);
    if (!stream->shared && !(period & (period - 1))) {
        total_add(arena, total, &track->term, all, period);
        return;
    }
    for (unsigned member = 0; member < period; member++)
        total_add(arena, &totals[2 * stream->owners[member]], &track->term,
                  body->iterations == 1
                      ? ir_extract(b, all, member)
                      : vector_pick(b, all, NULL, body->iterations, (int)member, (int)period),
                  1);
}

void body_totals(const Body *body, IrBuilder *b, IrValue *const *set, IrValue *last, Total *totals)
{
    const Recurrences *recurrences = body->model->recurrences;
    for (uint32_t i = 0; i < recurrences->all.count; i++) {
        totals[2 * i] =
            (Total){.kind = recurrences->all.items[i].kind, .type = recurrences->all.items[i].type};
        totals[2 * i + 1] = recurrences->all.items[i].is_wide
                                ? totals[2 * i]
                                : (Total){.kind = kind_of(IR_OR), .type = IR_I1};
    }
    for (uint32_t i = 0; set && i < body->tracks.count; i++) {
        const Track *track = &body->tracks.items[i];
        IrValue *const *own = set + track->first;
        IrValue *weighted =
            track->term.form == TERM_POWERS ? with_powers(b, track, *own, last) : NULL;
        fold_track(body, b, track, weighted ? &weighted : own, totals);
    }
}

IrValue *body_constant(const Body *body, IrBuilder *b, const Recurrence *r, IrValue *count)
{
    IrBits each = body->constants[r - body->model->recurrences->all.items];
    if (!each || !(each & ir_ones(r->type)))
        return NULL;
    return ir_binary_const(b, IR_MUL, ir_resize(b, r->type, count, false), each);
}
