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
    if (!stream->shared && (!is_rotated(body, track) || is_uneven(track))) {
        for (unsigned i = 0; i < track->count; i++)
            total_add(arena, total, &track->term, own[i], period);
        return;
    }
    IrValue *all = vector_join(b, own, track->count);
    if (!stream->shared)
        total_add(arena, total, &track->term, all, period);
    for (unsigned member = 0; stream->shared && member < period; member++)
        total_add(arena, &totals[2 * stream->owners[member]], &track->term,
                  lanes_of_member(body, b, track, all, member), 1);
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
