/* The loops that take iterations into accumulators.
 *
 *     long:   a partial step up to an aligned address; then all accumulators in turn
 *     short:  one step at a time, with one accumulator; then a partial step
 *
 * A long run goes on into the short path, unless it has float sums: those keep taking turns to the
 * end, so that alignment does not change their bits. */
#include "vectorize/loop.h"

enum { LEAST_LONG_STEPS = 8 };

typedef struct {
    LoopEmitter *e;
    IrValue *end;
    IrValue *next; /* the first iteration that is not done */
    State state;
} Sweep;

static IrValue **values_of(const Sweep *s)
{
    IrValue **values =
        ARENA_ARRAY(s->e->b.function->module->scratch, IrValue *, s->state.count + 1);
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

static Chunk place_at(const Sweep *s, IrValue *iteration)
{
    return (Chunk){.graph = &s->e->body->model->graph,
                   .b = &s->e->b,
                   .origin = &s->e->origin,
                   .iteration = iteration};
}

IrValue *loop_misalignment(LoopEmitter *e, IrValue *iteration)
{
    IrBuilder *b = &e->b;
    const Span *span = &e->body->aligned;
    uint64_t stride =
        span->step.scale < 0 ? -(uint64_t)span->step.scale : (uint64_t)span->step.scale;
    unsigned twos = (unsigned)__builtin_ctzll(stride), iterations = e->body->iterations;
    Frame frame = frame_at(&e->origin, b, iteration, span->step.scale < 0 ? -1 : 0);
    IrValue *at =
        frame_advance(&frame, frame_value(&e->origin, span->access->operands[0]), span->step);
    IrValue *units = ir_binary_const(b, IR_LSHR, ir_cast(b, IR_PTRTOINT, IR_I64, at), twos);
    /* Dividing by the stride's odd part, modulo a power of two, is multiplying by a power of it. */
    IrBits inverse =
        wrapping_power((IrBits)(span->step.scale >> twos), iterations - 1) % iterations;
    if (inverse != 1)
        units = ir_binary_const(b, IR_MUL, units, inverse);
    return ir_binary_const(b, IR_AND, units, iterations - 1);
}

static void first_step(Sweep *s)
{
    const Body *body = s->e->body;
    IrBuilder *b = &s->e->b;
    IrValue *skipped = loop_misalignment(s->e, s->next);
    IrValue *aligned = ir_binary(b, IR_SUB, s->next, skipped);
    Chunk place = place_at(s, body->ending == ENDING_MASK ? aligned : s->next);
    place.exist = body->ending != ENDING_MASK;
    if (place.exist)
        place.to = ir_binary(b, IR_SUB, flow_number(b, body->iterations), skipped);
    else
        place.from = skipped;
    body_steps(body, &place, 1, &s->state);
    body_rotate(body, &s->state);
    s->next = flow_add(b, aligned, body->iterations);
}

/* Does `steps` at a time for as long as that leaves the last step something to do. */
static void whole_steps(Sweep *s, unsigned steps, bool certain)
{
    const Body *body = s->e->body;
    IrBuilder *b = &s->e->b;
    int64_t iterations = steps * body->iterations;
    IrValue *limit = flow_add(b, s->end, (body->ending == ENDING_SCALAR) - iterations);
    Join done = join_new(b, s->state.count + 1), again = join_new(b, s->state.count + 1);
    if (!certain)
        join_jump_if(b, flow_less(b, s->next, limit), false, &done, values_of(s));
    take_values(s, join_fall(b, &again, values_of(s)));
    Chunk place = place_at(s, s->next);
    body_steps(body, &place, steps, &s->state);
    if (steps < s->state.sets)
        body_rotate(body, &s->state);
    s->next = flow_add(b, s->next, iterations);
    join_jump_if(b, flow_less(b, s->next, limit), true, &again, values_of(s));
    take_values(s, join_fall(b, &done, values_of(s)));
}

/* Leaves in `next` how many iterations it did. */
static void last_steps(Sweep *s)
{
    const Body *body = s->e->body;
    IrBuilder *b = &s->e->b;
    whole_steps(s, 1, false);
    if (body->ending == ENDING_SCALAR)
        return;
    bool masks = body->ending == ENDING_MASK;
    Chunk place = place_at(s, masks ? s->next : flow_add(b, s->end, -(int64_t)body->iterations));
    place.exist = !masks;
    if (masks)
        place.to = ir_binary(b, IR_SUB, s->end, s->next);
    else
        place.from = ir_binary(b, IR_SUB, s->next, place.iteration);
    body_steps(body, &place, 1, &s->state);
    s->next = masks ? place.to : s->next;
}

void loop_sweep(LoopEmitter *e, IrValue *begin, IrValue *end, IrValue *const *values, Total *totals)
{
    const Body *body = e->body;
    IrBuilder *b = &e->b;
    unsigned sets = body->in_order ? 1 : body->plan->accumulators;
    Frame frame = frame_at(&e->origin, b, begin, 0);
    Sweep brief = {e, end, begin, body_start(body, &frame, values, 1)};
    Join short_path = join_new(b, brief.state.count + 1),
         finished = join_new(b, brief.state.count + 1);
    if (sets > 1 || body->aligned.access) {
        Sweep s = {e, end, begin, body_start(body, &frame, values, sets)};
        unsigned steps = body->aligned.access
                             ? (sets + 1 > LEAST_LONG_STEPS ? sets + 1 : LEAST_LONG_STEPS)
                             : sets;
        int64_t least = (int64_t)steps * body->iterations + (body->ending != ENDING_SCALAR);
        join_jump_if(b, flow_less(b, flow_subtract(b, end, begin), flow_number(b, least)), true,
                     &short_path, values_of(&brief));
        if (body->aligned.access)
            first_step(&s);
        whole_steps(&s, sets, true);
        bool takes_turns = body->rounds && body->aligned.access && sets > 1;
        if (takes_turns)
            last_steps(&s);
        s.state = body_combine(body, b, s.state);
        join_jump(b, takes_turns ? &finished : &short_path, values_of(&s));
    } else {
        join_jump(b, &short_path, values_of(&brief));
    }
    take_values(&brief, join_enter(b, &short_path));
    last_steps(&brief);
    take_values(&brief, join_fall(b, &finished, values_of(&brief)));
    body_fold(body, b, &brief.state, body->ending == ENDING_MASK ? brief.next : NULL, totals);
}
