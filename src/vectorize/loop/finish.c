/* From a loop's accumulators to its totals. Element k of a float sum always meets the same elements
 * in the same order, wherever the first step begins: aligning the loads only rotates the lanes. */
#include "vectorize/loop/body.h"

static bool is_rotated(const Body *body, const Track *track)
{
    return track->term.kind->traits & KIND_ROUNDS && body->aligned.access;
}

/* Halving does not undo a rotation by whole iterations unless they have a power of two of elements.
 */
static bool is_uneven(const Track *track)
{
    return !track->stream->shared && track->stream->period & (track->stream->period - 1);
}

bool body_takes_turns(const Body *body, bool keeps)
{
    bool takes = false;
    VEC_FOR (track, &body->tracks)
        takes |=
            is_rotated(body, track) && (body->plan->accumulators > 1 || keeps || is_uneven(track));
    return takes;
}

/* One member's lanes, an iteration to each. */
static IrValue *lanes_of_member(const Body *body, IrBuilder *b, const Track *track, IrValue *all,
                                unsigned member)
{
    return body->iterations == 1 ? ir_extract(b, all, member)
                                 : vector_pick(b, all, NULL, body->iterations, (int)member,
                                               (int)track->stream->period);
}

/* Leaves the track's sum in its first lane. */
static void undo_rotation(const Body *body, IrBuilder *b, const Track *track, IrValue **own)
{
    IrOp op = track->term.kind->op;
    IrValue *all = vector_join(b, own, track->count), *sum = NULL;
    for (unsigned member = 0; member < track->stream->period; member++) {
        IrValue *lanes = lanes_of_member(body, b, track, all, member);
        sum = sum ? ir_binary(b, op, sum, lanes) : lanes;
    }
    fold_together(b, body->plan, op, &sum, 1);
    for (unsigned i = 0; i < track->count; i++)
        own[i] = term_neutral(b, &track->term, track->type);
    *own = ir_insert_lane(b, *own, sum, 0);
}

void body_settle(const Body *body, IrBuilder *b, State *state, const State *kept)
{
    VEC_FOR (track, &body->tracks) {
        IrValue **own = state->values + track->first;
        if (is_rotated(body, track) && (kept || is_uneven(track)))
            undo_rotation(body, b, track, own);
        for (unsigned i = 0; kept && i < track->count; i++)
            own[i] = term_combine(b, &track->term, kept->values[track->first + i], own[i], 0);
    }
}

/* Each lane weighed by the iterations that came after its last, for a step of `last`. */
static IrValue *weighed(IrBuilder *b, const Track *track, IrValue *accumulator, IrValue *last)
{
    const Field *field = track->term.field;
    unsigned lanes = track->lanes, size = ir_size(field->type);
    uint8_t *bytes = ARENA_ARRAY(b->function->module->arena, uint8_t, 2 * lanes * size);
    for (unsigned i = 0; i < 2 * lanes * size; i++)
        bytes[i] =
            (uint8_t)(field->combiner->weight(field, lanes - 1 - i / size % lanes) >> i % size * 8);
    IrValue *end =
        ir_offset(b, ir_constant_table(b->function, bytes, 2 * lanes * size), lanes * size);
    IrValue *start = ir_binary(b, IR_PTRADD, end, ir_binary_const(b, IR_MUL, last, -(IrBits)size));
    return field->combiner->weigh(b, accumulator, ir_load(b, track->type, start));
}

static void fold_by_combiner(IrBuilder *b, const Track *track, IrValue *accumulator, Total *total)
{
    const Field *field = track->term.field;
    Held all = term_parts(b, &track->term, accumulator);
    for (unsigned half = track->lanes / 2; half > 0; half /= 2) {
        Held halves[2] = {0};
        for (unsigned i = 0; i < 2 * field->combiner->parts; i++)
            halves[i % 2].parts[i / 2] = vector_half(b, all.parts[i / 2], i % 2);
        all = field->combiner->combine(b, field, halves[0], halves[1], half);
    }
    if (total->result)
        all = field->combiner->combine(b, field, (Held){{total->result, total->second}}, all, 0);
    total->result = all.parts[0];
    total->second = all.parts[1];
}

static void fold_track(const Body *body, IrBuilder *b, const Track *track, IrValue *const *own,
                       Total *totals)
{
    Arena *arena = body->model->graph.survey->arena;
    const Stream *stream = track->stream;
    unsigned period = stream->period;
    Total *total = &totals[stream->fields[0]->index];
    if (!stream->shared && (!is_rotated(body, track) || is_uneven(track))) {
        for (unsigned i = 0; i < track->count; i++)
            total_add(arena, total, &track->term, own[i], period);
        return;
    }
    IrValue *all = vector_join(b, own, track->count);
    if (!stream->shared)
        total_add(arena, total, &track->term, all, period);
    for (unsigned member = 0; stream->shared && member < period; member++)
        total_add(arena, &totals[stream->fields[member]->index], &track->term,
                  lanes_of_member(body, b, track, all, member), 1);
}

Total *body_totals(const Body *body, IrBuilder *b, IrValue *const *set, IrValue *last)
{
    const Recurrences *recurrences = body->model->recurrences;
    Total *totals = ARENA_ARRAY(recurrences->arena, Total, recurrences->fields.count);
    VEC_FOR (field, &recurrences->fields)
        totals[(*field)->index] = total_of(*field);
    for (uint32_t i = 0; set && i < body->tracks.count; i++) {
        const Track *track = &body->tracks.items[i];
        IrValue **own =
            arena_copy(recurrences->arena, set + track->first, track->count * sizeof *set);
        bool is_weighed = last && term_is_positional(&track->term);
        if (is_weighed)
            *own = weighed(b, track, *own, last);
        if (track->term.form == TERM_COMBINED && !is_weighed)
            fold_by_combiner(b, track, *own, &totals[track->term.field->index]);
        else
            fold_track(body, b, track, own, totals);
    }
    return totals;
}

IrValue *body_constant(const Body *body, IrBuilder *b, const Field *field, IrValue *count)
{
    IrBits each = body->constants[field->index];
    if (!each || !(each & ir_ones(field->type)))
        return NULL;
    return ir_binary_const(b, IR_MUL, ir_resize(b, field->type, count, false), each);
}

Held *body_fold(const Body *body, IrBuilder *b, Total *totals, IrValue *count)
{
    const Recurrences *recurrences = body->model->recurrences;
    Held *fields = ARENA_ARRAY(recurrences->arena, Held, recurrences->fields.count);
    totals_fold(b, body->plan, totals, recurrences->fields.count);
    VEC_FOR (field, &recurrences->fields) {
        Total *total = &totals[(*field)->index];
        IrValue *constant = count ? body_constant(body, b, *field, count) : NULL;
        if (constant)
            total_take(b, total, constant);
        fields[(*field)->index] = total_held(b, *field, total);
    }
    return fields;
}
