/* Finds the iteration in which a test holds: several vectors at a time until one has it, then one
 * at a time. */
#include "vectorize/loop/loop.h"

enum { CHAINED_TESTS = 6 };

typedef struct {
    LoopEmitter *e;
    Node *test;
    IrValue *begin, *end;
    bool last;
    int64_t lanes;
    Frame origin; /* what the test compares with may be newer than the loop's own */
    Join found;   /* with the vector's first iteration and its bits */
} Searcher;

static Chunk chunk_at(Searcher *s, Chunk place, unsigned index)
{
    place.graph = &s->e->body->model->graph;
    place.b = &s->e->b;
    place.origin = &s->origin;
    return chunk_of(&place, 1, index * (unsigned)s->lanes, (unsigned)s->lanes);
}

/* One condition after another, so that each comparison can take the last as its mask. */
static IrValue *widen_within(Chunk *chunk, Node *test, IrValue *mask, unsigned depth)
{
    if (depth == 0 || !node_is(test, IR_AND))
        return mask_both(chunk->b, mask, widen(chunk, test));
    mask = widen_within(chunk, test->in[0], mask, depth - 1);
    return widen_within(chunk, test->in[1], mask, depth - 1);
}

static IrValue *any_in_stretch(Searcher *s, Chunk place)
{
    IrBuilder *b = &s->e->b;
    bool by_misses = s->e->body->plan->target->mask_registers && !node_is(s->test, IR_AND);
    Node *miss = graph_not(&s->e->body->model->graph, s->test);
    IrValue *mask = NULL;
    for (unsigned i = 0; i < body_tuning(s->e->body)->searched_vectors; i++) {
        Chunk chunk = chunk_at(s, place, i);
        IrValue *own =
            by_misses ? widen_within(&chunk, miss, mask, CHAINED_TESTS) : widen(&chunk, s->test);
        mask = by_misses || !mask ? own : ir_binary(b, IR_OR, mask, own);
    }
    return ir_compare(b, IR_NE, mask_bits(b, mask),
                      flow_number(b, by_misses ? (int64_t)low_lanes((unsigned)s->lanes) : 0));
}

static void try_vector(Searcher *s, Chunk place)
{
    IrBuilder *b = &s->e->b;
    Chunk chunk = chunk_at(s, place, 0);
    IrValue *bits = mask_bits(b, widen_within(&chunk, s->test, chunk_mask(&chunk), CHAINED_TESTS));
    join_jump_if(b, ir_compare(b, IR_NE, bits, flow_number(b, 0)), true, &s->found,
                 (IrValue *[]){place.iteration, bits});
}

/* `edge` is where the iterations that are left begin or, for the last, end. */
static IrValue *has_more_than(Searcher *s, IrValue *edge, int64_t iterations)
{
    IrBuilder *b = &s->e->b;
    return s->last ? flow_less(b, flow_add(b, s->begin, iterations), edge)
                   : flow_less(b, edge, flow_add(b, s->end, -iterations));
}

static Chunk place_at(Searcher *s, IrValue *edge, int64_t iterations)
{
    return (Chunk){.iteration = flow_add(&s->e->b, edge, s->last ? -iterations : 0)};
}

static IrValue *moved(Searcher *s, IrValue *edge, int64_t iterations)
{
    return flow_add(&s->e->b, edge, s->last ? -iterations : iterations);
}

/* Passes over what has no match, and returns the new edge. */
static IrValue *skip_ahead(Searcher *s, IrValue *edge)
{
    IrBuilder *b = &s->e->b;
    int64_t stretch = body_tuning(s->e->body)->searched_vectors * s->lanes;
    Join near = join_new(b, 1), again = join_new(b, 1), far = join_new(b, 0);
    far.block->cold = true;
    join_jump_if(b, has_more_than(s, edge, 2 * stretch), true, &far, NULL);
    join_jump(b, &near, &edge);
    join_enter(b, &far);
    if (s->e->body->aligned.access) {
        try_vector(s, place_at(s, edge, s->lanes));
        edge = flow_add(b, edge, s->last ? -1 : s->lanes);
        Frame frame = frame_at(&s->origin, b, edge, 0);
        edge = ir_binary(b, IR_SUB, edge, loop_misalignment(s->e->body, &frame));
    }
    edge = *join_fall(b, &again, &edge);
    join_jump_if(b, any_in_stretch(s, place_at(s, edge, stretch)), true, &near, &edge);
    edge = moved(s, edge, stretch);
    join_jump_if(b, has_more_than(s, edge, stretch), true, &again, &edge);
    return *join_fall(b, &near, &edge);
}

/* The vector that has the 1 to `lanes` iterations that are left. */
static Chunk last_place(Searcher *s, IrValue *edge)
{
    IrBuilder *b = &s->e->b;
    bool exist = s->e->body->ending != ENDING_MASK;
    if (s->last)
        return (Chunk){.iteration = s->begin,
                       .to = exist ? NULL : flow_subtract(b, edge, s->begin),
                       .exist = exist};
    if (exist)
        return (Chunk){.iteration = flow_add(b, s->end, -s->lanes), .exist = true};
    return (Chunk){.iteration = edge, .to = flow_subtract(b, s->end, edge)};
}

/* Without masks, the last vector takes in iterations that are known to have no match. */
IrValue *loop_search(LoopEmitter *e, Node *test, IrValue *begin, IrValue *end, bool last,
                     Join *missing, IrValue *const *values)
{
    IrBuilder *b = &e->b;
    Searcher s = {e,
                  graph_narrow(&e->body->model->graph, test, IR_I1),
                  begin,
                  end,
                  last,
                  e->body->iterations,
                  e->checks.origin,
                  join_new(b, 2)};
    Join rest = join_new(b, 1), again = join_new(b, 1);
    IrBuilder early = flow_mark(b);
    s.origin = frame_origin(&early, e->checks.origin.inductions, NULL);
    IrValue *edge = skip_ahead(&s, last ? end : begin);
    join_jump_if(b, has_more_than(&s, edge, s.lanes), false, &rest, &edge);
    edge = *join_fall(b, &again, &edge);
    try_vector(&s, place_at(&s, edge, s.lanes));
    edge = moved(&s, edge, s.lanes);
    join_jump_if(b, has_more_than(&s, edge, s.lanes), true, &again, &edge);
    try_vector(&s, last_place(&s, *join_fall(b, &rest, &edge)));
    join_jump(b, missing, values);
    IrValue **hit = join_enter(b, &s.found);
    return ir_binary(b, IR_ADD, hit[0], mask_position(b, hit[1], last));
}

/* How many iterations from `first` on the loads stay within the pages that they read in that one.
 */
static IrValue *iterations_in_page(LoopEmitter *e, const Lookahead *loads, IrValue *first)
{
    IrBuilder *b = &e->b;
    int64_t step = loads->step.scale;
    Frame frame = frame_at(&e->checks.origin, b, first, 0);
    IrValue *at =
        flow_add(b, ir_cast(b, IR_PTRTOINT, IR_I64, frame_value(&frame, loads->load->operands[0])),
                 loads->edge);
    IrValue *room = ir_binary_const(
        b, IR_AND, step > 0 ? ir_binary_const(b, IR_XOR, at, ~(IrBits)0) : at, PAGE_BYTES - 1);
    return flow_add(b, ir_binary_const(b, IR_UDIV, room, (IrBits)(step > 0 ? step : -step)), 1);
}

IrValue *loop_end_of_pages(LoopEmitter *e, IrValue *first, IrValue *end)
{
    VEC_FOR (loads, &e->body->model->lookaheads)
        if (!step_is_zero(loads->step))
            end = ir_binary(&e->b, IR_UMIN, end,
                            ir_binary(&e->b, IR_ADD, first, iterations_in_page(e, loads, first)));
    return end;
}

/* Leaves at the exits that come `before_load`, or else at the others. */
static void try_exits(LoopEmitter *e, IrValue *iteration, bool before_load, Join *done)
{
    Frame frame = frame_at(&e->checks.origin, &e->b, iteration, 0);
    VEC_FOR (exit, &e->body->model->exits)
        if (exit->before_load == before_load)
            join_jump_if(&e->b, frame_value(&frame, exit->test.condition), exit->test.when, done,
                         &iteration);
}

/* Without masks a vector reaches back to earlier iterations, so the first few may have to be tried
 * one by one. To leave them to the loop would make a float sum's bits depend on its address. */
static void try_first_iterations(LoopEmitter *e, IrValue *first, IrValue *end, Join *page,
                                 Join *done)
{
    IrBuilder *b = &e->b;
    Join enough = join_new(b, 0);
    join_jump_if(b, flow_less(b, end, flow_number(b, e->body->iterations)), false, &enough, NULL);
    b->block->cold = true;
    try_exits(e, first, false, done);
    IrValue *next = flow_add(b, first, 1);
    join_jump(b, page, &next);
    join_enter(b, &enough);
}

/* Page by page. An iteration that gets as far as its last load shows that its pages are there. */
IrValue *loop_search_exits(LoopEmitter *e, IrValue *count)
{
    IrBuilder *b = &e->b;
    const Model *m = e->body->model;
    Join done = join_new(b, 1), passed = join_new(b, 0), page = join_new(b, 1);
    IrValue *first = flow_number(b, 0), *end = count;
    /* A frame that is not known to be the first reads what a previous value is made of. */
    if (m->recurrences->previous)
        try_exits(e, first, true, &done);
    first = *join_fall(b, &page, &first);
    try_exits(e, first, true, &done);
    end = loop_end_of_pages(e, first, end);
    if (e->body->ending != ENDING_MASK)
        try_first_iterations(e, first, end, &page, &done);
    IrValue *found = loop_search(e, m->leaves_early, first, end, false, &passed, NULL);
    join_jump(b, &done, &found);
    join_enter(b, &passed);
    join_jump_if(b, ir_compare(b, IR_NE, end, count), true, &page, &end);
    return *join_fall(b, &done, &count);
}
