/* The loops that take iterations into accumulators.
 *
 *     long:   a partial step up to an aligned address; then all accumulators in turn
 *     short:  one step at a time, with one accumulator; then a partial step
 *
 * A long run goes on into the short path, unless it has float sums: those keep taking turns to the
 * end, so that alignment does not change their bits. */
#include "vectorize/loop/loop.h"

enum { LADDER_STEPS = 4 };

typedef struct {
    const Body *body;
    IrBuilder *b;
    Frame *origins; /* one, or one for each row of a nest; each row has its own set */
    unsigned rows;
    IrValue *end;
    IrValue *next; /* the first iteration that is not done */
    State state;
} Sweep;

static IrValue **values_of(const Sweep *s)
{
    IrValue **values = ARENA_ARRAY(s->b->function->module->scratch, IrValue *, s->state.count + 1);
    for (unsigned i = 0; i < s->state.count; i++)
        values[i] = s->state.values[i];
    values[s->state.count] = s->next;
    return values;
}

static void take_values(Sweep *s, IrValue **values)
{
    s->state.values = values;
    s->next = values[s->state.count];
}

static void do_steps(Sweep *s, Chunk place, unsigned steps)
{
    const Body *body = s->body;
    place.graph = &body->model->graph;
    place.b = s->b;
    s->state.values = values_of(s);
    for (unsigned row = 0; row < s->rows; row++) {
        State own = s->rows == 1 ? s->state
                                 : (State){s->state.values + row * body->accumulators, 1,
                                           body->accumulators};
        place.origin = &s->origins[row];
        body_steps(body, &place, steps, &own);
    }
}

IrValue *loop_misalignment(const Body *body, Frame *frame)
{
    IrBuilder *b = frame->b;
    unsigned twos = (unsigned)__builtin_ctzll((uint64_t)body->aligned.step.scale),
             iterations = body->iterations;
    /* Going down, a vector begins where the element before its first does. */
    frame->later -= body->aligned.step.scale < 0;
    IrValue *at = frame_advance(
        frame, frame_value(frame->origin, body->aligned.access->operands[0]), body->aligned.step);
    IrValue *units = ir_binary_const(b, IR_LSHR, ir_cast(b, IR_PTRTOINT, IR_I64, at), twos);
    /* Dividing by the stride's odd part, modulo a power of two, is multiplying by a power of it. */
    IrBits inverse =
        ir_wrapping_power((IrBits)(body->aligned.step.scale >> twos), iterations - 1) % iterations;
    if (inverse != 1)
        units = ir_binary_const(b, IR_MUL, units, inverse);
    return ir_binary_const(b, IR_AND, units, iterations - 1);
}

/* A lane that is off is very slow to load if its page is not there. One aligned vector stays in the
 * array's page, but the several of an uneven stride may begin in the page before. */
static bool is_uneven(const Body *body)
{
    int64_t stride = body->aligned.step.scale;
    return stride > 0 && stride & (stride - 1);
}

/* Only a long run gains more from being aligned than that may cost. */
static IrValue *unless_in_page_before(Sweep *s, Frame *frame, IrValue *skipped)
{
    IrBuilder *b = s->b;
    const Body *body = s->body;
    IrValue *at = frame_advance(frame, frame_value(s->origins, body->aligned.access->operands[0]),
                                body->aligned.step);
    IrValue *room = ir_binary_const(b, IR_AND, ir_cast(b, IR_PTRTOINT, IR_I64, at), PAGE_BYTES - 1);
    IrValue *crosses =
        flow_less(b, room, ir_binary_const(b, IR_MUL, skipped, (IrBits)body->aligned.step.scale));
    IrValue *is_short =
        flow_less(b, flow_subtract(b, s->end, s->next),
                  flow_number(b, body_tuning(body)->long_run_bytes / body->aligned.step.scale));
    return ir_select(b, ir_binary(b, IR_AND, crosses, is_short), flow_number(b, 0), skipped);
}

static void first_step(Sweep *s)
{
    const Body *body = s->body;
    const Model *m = body->model;
    IrBuilder *b = s->b;
    Frame frame = frame_at(s->origins, b, s->next, 0);
    bool masks = body->ending == ENDING_MASK &&
                 (!is_uneven(body) || body->rounds || m->outputs.count || m->traits & NODE_IN_TURN);
    IrValue *skipped = loop_misalignment(body, &frame);
    if (masks && is_uneven(body))
        skipped = unless_in_page_before(s, &frame, skipped);
    IrValue *aligned = ir_binary(b, IR_SUB, s->next, skipped);
    if (masks)
        do_steps(s, (Chunk){.iteration = aligned, .from = skipped}, 1);
    else
        do_steps(s,
                 (Chunk){.iteration = s->next,
                         .to = flow_subtract(b, flow_number(b, body->iterations), skipped),
                         .exist = true},
                 1);
    body_rotate(body, &s->state);
    s->next = flow_add(b, aligned, body->iterations);
}

/* Whether there is always a partial step, of 1 to all its iterations: a branch would cost more.
 * But a load soon after a masked store waits long for it. And one branch serves all the rows of a
 * nest, each of which needs blends where there are no mask registers. */
static bool always_ends_partial(const Body *body)
{
    return body->ending != ENDING_SCALAR && !body->model->outputs.count && !body->model->inner &&
           (!body->plan->is_for_rows || body->plan->target->mask_registers);
}

/* Does `steps` at a time for as long as they fit. Where they stop is worked out first, so that
 * nothing after the loop waits for its counter. */
static void whole_steps(Sweep *s, unsigned steps, bool certain)
{
    const Body *body = s->body;
    IrBuilder *b = s->b;
    int64_t iterations = steps * body->iterations;
    IrValue *left = flow_subtract(b, flow_add(b, s->end, -always_ends_partial(body)), s->next);
    IrValue *stop = ir_binary_const(b, IR_AND, left, (IrBits)-iterations);
    stop = ir_is_const(s->next, 0) ? stop : ir_binary(b, IR_ADD, s->next, stop);
    Join done = join_new(b, s->state.count), again = join_new(b, s->state.count + 1);
    if (!certain)
        join_jump_if(b, ir_compare(b, IR_EQ, s->next, stop), true, &done, s->state.values);
    take_values(s, join_fall(b, &again, values_of(s)));
    do_steps(s, (Chunk){.iteration = s->next}, steps);
    if (steps < s->state.sets && s->rows == 1)
        body_rotate(body, &s->state);
    s->next = flow_add(b, s->next, iterations);
    join_jump_if(b, ir_compare(b, IR_NE, s->next, stop), true, &again, values_of(s));
    s->state.values = join_fall(b, &done, s->state.values);
    s->next = stop;
}

/* Does steps four at a time, and then two and one by the bits of their number. */
static void climb_ladder(Sweep *s)
{
    IrBuilder *b = s->b;
    int64_t iterations = s->body->iterations;
    IrValue *first = s->next;
    IrValue *left = flow_subtract(b, flow_add(b, s->end, -always_ends_partial(s->body)), first);
    Join top = join_new(b, s->state.count);
    join_jump_if(b, flow_less(b, left, flow_number(b, iterations)), true, &top, s->state.values);
    b->block->in_line = true;
    whole_steps(s, LADDER_STEPS, false);
    for (unsigned steps = LADDER_STEPS / 2; steps > 0; steps /= 2) {
        Join done = join_new(b, s->state.count);
        IrValue *rung = ir_binary_const(b, IR_AND, left, (IrBits)iterations * steps);
        join_jump_if(b, ir_compare(b, IR_EQ, rung, flow_number(b, 0)), true, &done,
                     s->state.values);
        b->block->in_line = true;
        do_steps(s, (Chunk){.iteration = s->next}, steps);
        s->state.values = join_fall(b, &done, s->state.values);
        if (steps == 1)
            s->state.values = join_fall(b, &top, s->state.values);
        s->next = ir_binary(b, IR_ADD, first,
                            ir_binary_const(b, IR_AND, left, -(IrBits)iterations * steps));
    }
}

/* What is left is a multiple of the fewest iterations, and less than a step. */
static void short_steps(Sweep *s)
{
    const Body *body = s->body;
    IrBuilder *b = s->b;
    for (unsigned iterations = body->iterations / 2; iterations >= body->fewest; iterations /= 2) {
        Join done = join_new(b, s->state.count + 1);
        IrValue *rung = ir_binary_const(b, IR_AND, flow_subtract(b, s->end, s->next), iterations);
        join_jump_if(b, ir_compare(b, IR_EQ, rung, flow_number(b, 0)), true, &done, values_of(s));
        s->state.values = values_of(s);
        Chunk place = {
            .graph = &body->model->graph, .b = b, .origin = s->origins, .iteration = s->next};
        body_short_step(body, &place, iterations, &s->state);
        s->next = flow_add(b, s->next, iterations);
        take_values(s, join_fall(b, &done, values_of(s)));
    }
}

/* Each step of a nest by columns waits for the chains round its inner loop, and two wait no longer
 * than one. Where masks are free, the last step of any pair or single has one. Its limit
 * must fit in the narrowest lanes. It counts from the first step, which no bitmap or scan expects.
 */
static void last_columns(Sweep *s)
{
    IrBuilder *b = s->b;
    int64_t lanes = s->body->iterations;
    for (unsigned steps = 2; steps > 0; steps--) {
        Join done = join_new(b, s->state.count + 1), again = join_new(b, s->state.count + 1);
        if (steps > 1)
            take_values(s, join_fall(b, &again, values_of(s)));
        IrValue *left = flow_subtract(b, s->end, s->next);
        join_jump_if(b, flow_less(b, flow_number(b, (steps - 1) * lanes), left), false, &done,
                     values_of(s));
        IrValue *taken = ir_binary_const(b, IR_SMIN, left, (IrBits)steps * (IrBits)lanes);
        do_steps(s, (Chunk){.iteration = s->next, .to = taken}, steps);
        s->next = ir_binary(b, IR_ADD, s->next, taken);
        join_jump(b, steps > 1 ? &again : &done, values_of(s));
        if (steps == 1)
            ir_remove_block(again.block);
        take_values(s, join_enter(b, &done));
    }
}

/* Leaves in `next` how many iterations a masked step did. */
static void last_steps(Sweep *s, bool by_ladder)
{
    const Body *body = s->body;
    IrBuilder *b = s->b;
    bool pairs =
        body->model->inner && !body->rows && body->plan->accumulators > 2 && !body->in_order;
    if (pairs && body->ending == ENDING_MASK && body->plan->target->mask_registers &&
        !body->tracks.count && 2 * body->iterations <= INT8_MAX &&
        !(body->model->traits & (NODE_FROM_ZERO | NODE_SCANS))) {
        last_columns(s);
        return;
    }
    if (pairs)
        whole_steps(s, 2, false);
    if (by_ladder)
        climb_ladder(s);
    else
        whole_steps(s, 1, false);
    if (body->ending == ENDING_SCALAR) {
        short_steps(s);
        return;
    }
    IrValue *left = flow_subtract(b, s->end, s->next);
    Join done = join_new(b, s->state.count);
    if (!always_ends_partial(body))
        join_jump_if(b, ir_compare(b, IR_EQ, left, flow_number(b, 0)), true, &done,
                     s->state.values);
    /* Going down, a step that ends with the last iteration does not reach below the array. */
    bool stays_above = body->model->backwards && !body->rounds;
    if (body->ending == ENDING_MASK && !stays_above)
        do_steps(s, (Chunk){.iteration = s->next, .to = left}, 1);
    else
        do_steps(s,
                 (Chunk){.iteration = flow_add(b, s->end, -(int64_t)body->iterations),
                         .from = flow_subtract(b, flow_number(b, body->iterations), left),
                         .exist = body->ending == ENDING_OVERLAP,
                         .are_stale = body->model->outputs.count > 0},
                 1);
    s->state.values = join_fall(b, &done, s->state.values);
    s->next = left;
}

/* Jumps to `rest` with what the short path has still to do, or else to `finished`. */
static void long_path(Sweep s, const State *kept, Join *rest, Join *finished)
{
    const Body *body = s.body;
    bool takes_turns = body_takes_turns(body, kept != NULL);
    if (body->aligned.access)
        first_step(&s);
    whole_steps(&s, s.state.sets, s.state.sets < body->plan->long_steps);
    if (takes_turns)
        last_steps(&s, false);
    s.state.values = values_of(&s);
    s.state = body_combine(body, s.b, s.state);
    body_settle(body, s.b, &s.state, kept);
    join_jump(s.b, takes_turns ? finished : rest, values_of(&s));
}

Total *loop_sweep(LoopEmitter *e, IrValue *begin, IrValue *end, IrValue *const *values)
{
    const Body *body = e->body;
    IrBuilder *b = &e->b;
    unsigned sets = body->in_order ? 1 : body->plan->accumulators;
    Frame frame = frame_at(&e->checks.origin, b, begin, 0);
    Sweep s = {
        body, b, &e->checks.origin, 1, end, begin, body_start(body, &frame, values, 1, false)};
    for (uint32_t i = 0; i < e->kept.count; i++)
        s.state.values[i] = ir_load(b, s.state.values[i]->type, e->kept.items[i]);
    Join rest = join_new(b, s.state.count + 1), finished = join_new(b, s.state.count + 1),
         far = join_new(b, 0);
    unsigned steps = body->plan->long_steps;
    int64_t least = (int64_t)steps * body->iterations + always_ends_partial(body);
    /* The extra jump is negligible on long inputs. */
    far.block->cold = true;
    if (steps > 1)
        join_jump_if(b, flow_less(b, flow_subtract(b, end, begin), flow_number(b, least)), false,
                     &far, NULL);
    join_jump(b, &rest, values_of(&s));
    join_enter(b, &far);
    if (steps > 1) {
        Sweep long_run = s;
        long_run.state = body_start(body, &frame, values, sets, true);
        long_path(long_run, e->kept.count ? &s.state : NULL, &rest, &finished);
    } else {
        ir_remove_block(far.block);
    }
    IrValue **merged = join_enter(b, &rest);
    if (merged[0]->operand_count > 1)
        take_values(&s, merged);
    last_steps(&s, body->plan->ladder);
    take_values(&s, join_fall(b, &finished, values_of(&s)));
    e->handed_on = s.state.values + body->accumulators;
    for (uint32_t i = 0; i < e->kept.count; i++)
        ir_store(b, e->kept.items[i], s.state.values[i]);
    return body_totals(body, b, e->kept.count ? NULL : s.state.values,
                       body->ending == ENDING_MASK ? s.next : NULL);
}

/* The rows go on together as far as the shortest has whole steps, and then one by one. */
static void finish_uneven_rows(Sweep *s, IrValue *const *counts)
{
    unsigned each = s->body->accumulators;
    whole_steps(s, 1, false);
    s->state.values = values_of(s);
    for (unsigned row = 0; row < s->rows; row++) {
        IrValue **sums = s->state.values + row * each;
        Sweep own = {s->body, s->b, &s->origins[row], 1, counts[row], s->next, {sums, 1, each}};
        last_steps(&own, false);
        for (unsigned i = 0; i < each; i++)
            sums[i] = own.state.values[i];
    }
}

IrValue *loop_row_of_lane(IrBuilder *b, const Chunk *outer, unsigned lane)
{
    IrValue *own = flow_number(b, lane);
    return outer->to && lane ? ir_binary(b, IR_SMIN, flow_add(b, outer->to, -1), own) : own;
}

/* The frames in which the rows begin. Their addresses are a step apart, which their indices would
 * not show. */
static Frame *frames_of_rows(const Model *leaf, const Chunk *outer, IrBuilder early)
{
    Arena *arena = leaf->nest->arena;
    Inductions *inductions = outer->graph->recurrences->inductions;
    Frame *frames = ARENA_ARRAY(arena, Frame, outer->lanes);
    Chunk place = *outer;
    place.b = arena_copy(arena, &early, sizeof early);
    for (unsigned row = 0; row < outer->lanes; row++) {
        IrValue *iteration = outer->iteration, *moves = NULL;
        if (outer->to) {
            iteration =
                ir_binary(place.b, IR_ADD, iteration, loop_row_of_lane(place.b, outer, row));
            moves = ir_resize(place.b, IR_I64,
                              flow_less(place.b, flow_number(place.b, row), outer->to), false);
        }
        Frame *around = frame_across(outer->origin, inductions, place.b, iteration,
                                     moves ? 0 : outer->elements[row]);
        frames[row] = frame_origin(place.b, leaf->level->inductions, around);
        VEC_FOR (access, &leaf->nest->accesses) {
            Step step;
            if (access->level != leaf->level || loop_is_invariant(leaf->loop, access->pointer) ||
                !induction_known(inductions, access->pointer, &step))
                continue;
            Frame next = frame_at(outer->origin, place.b, moves, !moves);
            frame_set(
                &frames[row], access->pointer,
                row ? frame_advance(&next, frame_value(&frames[row - 1], access->pointer), step)
                    : chunk_address(&place, access->instruction, step, outer->elements[0]));
        }
    }
    return frames;
}

void loop_sweep_rows(const Body *body, const Chunk *outer, IrValue *const *counts,
                     unsigned shortest, State *state)
{
    IrBuilder *b = outer->b;
    IrValue *count = counts[shortest];
    Frame *frames = frames_of_rows(body->model, outer, count ? flow_mark(b) : *b);
    Sweep s = {body, b, frames, outer->lanes, count, flow_number(b, 0), *state};
    if (counts[0] != counts[outer->lanes - 1])
        finish_uneven_rows(&s, counts);
    else if (count)
        last_steps(&s, false);
    for (unsigned done = 0; !count && done < body->plan->target->vector_bits;
         done += body->plan->width)
        do_steps(&s, (Chunk){.iteration = flow_number(b, done)}, 1);
    *state = s.state;
}
