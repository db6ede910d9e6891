/* The steps of a vector loop, and the state that they hand on. */
#include "vectorize/loop/body.h"

#include "vectorize/loop/ordered.h"
#include "vectorize/loop/outer.h"

static State new_state(const Body *body, unsigned sets)
{
    unsigned count = sets * body->accumulators + body->previous.count;
    return (State){ARENA_ARRAY(body->model->graph.survey->arena, IrValue *, count), sets, count};
}

static IrValue **previous_of(const Body *body, const State *state)
{
    return state->values + state->sets * body->accumulators;
}

static IrValue *with_lane(IrBuilder *b, IrValue *vector, IrValue *scalar, unsigned lane)
{
    if (vector->op != IR_CONST || scalar->op != IR_CONST)
        return ir_insert_lane(b, vector, scalar, lane);
    uint64_t lanes[MAX_LANES];
    for (unsigned i = 0; i < ir_lanes(vector->type); i++)
        lanes[i] = i == lane ? (uint64_t)scalar->bits : vector->lanes[i];
    return ir_const_lanes(b->function, vector->type, lanes);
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
        for (unsigned i = 0; track->term.keeps_order && i < track->stream->period; i++) {
            IrValue **own = &state.values[track->first + i / track->lanes];
            *own = with_lane(b, *own, values[track->stream->fields[i]->owner->index],
                             i % track->lanes);
        }
        IrValue **last = &state.values[(sets - 1) * body->accumulators + track->first];
        const Field *field = track->term.field;
        if (track->term.form == TERM_SERIAL)
            *last = values[field->owner->index];
        /* It is the element before the first. */
        if (term_is_positional(&track->term))
            *last =
                with_lane(b, neutral, field->combiner->seed(b, field, values[field->owner->index]),
                          track->lanes - 1);
    }
    for (uint32_t i = 0; i < body->previous.count; i++)
        previous_of(body, &state)[i] =
            body_start_state(body, frame, body->previous.items[i], values);
    return state;
}

Chunk *body_chunk_within(const Body *body, Chunk *whole, unsigned period, unsigned lanes,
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

static void do_step(const Body *body, Chunk *whole, const State *state, unsigned set)
{
    Loc loop = whole->b->loc;
    VEC_FOR (track, &body->tracks)
        for (unsigned i = 0; i < track->chunks; i++) {
            /* Adding to a general register is quick, and they are few. */
            IrValue **own =
                &state->values[(ir_is_vector(track->long_type) ? set * body->accumulators : 0) +
                               track->first + i % track->count];
            Chunk *chunk = body_chunk_within(body, whole, track->stream->period, track->lanes, i);
            chunk_move_to(chunk, track->stream->node);
            *own = term_accumulate(chunk, &track->term, *own, state->sets * body->iterations);
            chunk->b->loc = loop;
        }
    body_step_scans(body, whole);
    Widened *updates = updates_widen(body, whole);
    VEC_FOR (output, &body->model->outputs)
        if (output->form == OUTPUT_COMPACTS)
            compaction_widen(whole, output);
    stores_step(whole->b, stores_widen(body, whole));
    VEC_FOR (output, &body->model->outputs)
        if (output->form == OUTPUT_COMPACTS)
            compaction_step(body, whole, output);
    updates_step(body, whole, updates);
}

void body_steps(const Body *body, const Chunk *place, unsigned steps, State *state)
{
    Arena *arena = body->model->graph.survey->arena;
    unsigned lanes = body->iterations;
    Chunk *chunks = ARENA_ARRAY(arena, Chunk, steps);
    CarriedList carried = {0};

    for (uint32_t i = 0; i < body->previous.count; i++)
        VEC_PUSH(
            arena, &carried,
            (Carried){body->previous.items[i], previous_of(body, state)[i], .iterations = lanes});
    for (unsigned step = 0; step < steps; step++) {
        chunks[step] = chunk_of(place, 1, step * lanes, lanes);
        chunks[step].carried = &carried;
        for (unsigned i = 0; body->model->backwards && i < lanes; i++)
            chunks[step].elements[i] = (int)((step + 1) * lanes - 1 - i);
    }
    if (body->model->inner)
        columns_run(&(Columns){body->model, steps, body->turns, .rows = body->rows}, chunks);
    for (unsigned step = 0; step < steps; step++)
        do_step(body, &chunks[step], state, step % state->sets);
    for (uint32_t i = 0; i < carried.count; i++)
        previous_of(body, state)[i] = carried.items[i].vector;
}

void body_short_step(const Body *body, const Chunk *place, unsigned iterations, State *state)
{
    Chunk chunk = chunk_of(place, 1, 0, iterations);
    VEC_FOR (track, &body->tracks) {
        IrValue *own = term_accumulate(&chunk, &track->term, NULL, 0);
        while (own->type != track->type)
            own = vector_join(
                chunk.b, (IrValue *[]){own, term_neutral(chunk.b, &track->term, own->type)}, 2);
        state->values[track->first] =
            term_combine(chunk.b, &track->term, state->values[track->first], own, 0);
    }
    Body shorter = *body;
    shorter.iterations = iterations;
    stores_step(chunk.b, stores_widen(&shorter, &chunk));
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
