/* Scans: the running values of a recurrence. The maps of a register's iterations are composed in
 * log2(lanes) rounds, and only then applied to what came before. So a register waits for one
 * operation of the register before. */
#include "vectorize/lanes/scan.h"

#include "target/instruction.h"
#include "vectorize/lanes/flow.h"

enum { FEW_LANES = 4 };

/* A few lanes of floats take less time than it does to hand a linear recurrence on, so two such
 * registers are scanned as one. */
unsigned scan_lanes(const Plan *plan, const Node *scan)
{
    unsigned lanes = plan->target->vector_bits / ir_bits(scan->type);
    bool waits = !scan->predicate && scan->in[1] && !(scan->in[1]->traits & NODE_VARIES) &&
                 ir_is_float(scan->type);
    return waits && lanes <= FEW_LANES ? 2 * lanes : plan->width / ir_bits(scan->type);
}

IrValue *widen_scan_start(IrBuilder *b, const Graph *graph, const Node *scan,
                          IrValue *const *values, unsigned iterations)
{
    const Reduction *r = recurrence_of(graph->recurrences, scan->members[0]);
    unsigned most = scan_lanes(graph->plan, scan), lanes = iterations * scan->count;
    return ir_splat(b, scan_cast(b, scan->type, values[r->index]), lanes < most ? lanes : most);
}

IrValue *scan_cast(IrBuilder *b, IrType type, IrValue *x)
{
    return ir_is_int(type) && ir_is_int(x->type) ? ir_resize(b, type, x, false)
                                                 : ir_cast(b, IR_BITCAST, type, x);
}

IrValue *scan_number(const Scanner *s, int value)
{
    return ir_is_float(s->type) ? ir_const_float(s->b->function, s->type, value)
                                : ir_const(s->b->function, s->type, (IrBits)value);
}

static IrValue *neutral(const Scanner *s)
{
    return kind_neutral(s->scan->kind, s->b->function, s->type);
}

static IrValue *combine(const Scanner *s, IrValue *earlier, IrValue *later)
{
    IrOp op = s->scan->kind->op;
    return s->scan->takes_tie ? ir_binary(s->b, op, earlier, later)
                              : ir_binary(s->b, op, later, earlier);
}

IrValue *scan_multiply(const Scanner *s, IrValue *x, IrValue *y)
{
    IrOp op = s->scan->kind->op == IR_XOR ? IR_AND : ir_is_float(s->type) ? IR_FMUL : IR_MUL;
    return ir_binary(s->b, op, x, y);
}

/* The factor that changes nothing. */
static IrValue *whole_factor(const Scanner *s)
{
    return scan_number(s, s->scan->kind->op == IR_XOR ? -1 : 1);
}

IrValue *scan_multiply_add(const Scanner *s, IrValue *x, IrValue *y, IrValue *z)
{
    if (ir_is_float(s->type) &&
        instruction_find(s->target, IR_FMA, ir_element(s->type), IR_VOID, 0))
        return ir_emit(s->b, IR_FMA, s->type, 3, (IrValue *[]){x, y, z});
    return combine(s, scan_multiply(s, x, y), z);
}

IrValue *scan_last_lane(const Scanner *s, IrValue *x)
{
    unsigned lanes = ir_lanes(s->type);
    return lanes > 1 ? vector_pick(s->b, x, NULL, lanes, (int)lanes - 1, 0) : x;
}

Round scan_round(const Scanner *s, unsigned by, bool shifts)
{
    Round round = {0};
    unsigned block = LANE_BLOCK / ir_size(ir_element(s->type));
    for (unsigned i = 0; i < ir_lanes(s->type); i++) {
        bool takes = shifts && by < block ? i % block >= by : i & by;
        round.takers |= (uint64_t)takes << i;
        round.picks[i] = (int)(!takes ? i : shifts && by < block ? i - by : (i & -by) - 1);
    }
    return round;
}

IrValue *scan_taken(const Scanner *s, const Round *round, IrValue *x, IrValue *fill)
{
    unsigned lanes = ir_lanes(s->type);
    if (!fill)
        return ir_shuffle(s->b, x, NULL, lanes, round->picks);
    if (s->target->mask_registers)
        return ir_select(s->b, mask_const(s->b->function, lanes, round->takers),
                         scan_taken(s, round, x, NULL), fill);
    int picks[MAX_LANES];
    unsigned block = LANE_BLOCK / ir_size(ir_element(s->type));
    int back = (int)(lanes - 1) - round->picks[lanes - 1];
    /* All the lanes of `fill` are alike, but these let one instruction shift them in. */
    for (unsigned i = 0; i < lanes; i++)
        picks[i] =
            round->takers >> i & 1
                ? round->picks[i]
                : (int)(lanes + i) + (back < (int)block && block <= lanes ? (int)block - back : 0);
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = picks[i] < (int)(2 * lanes) ? picks[i] : (int)(lanes + i);
    return ir_shuffle(s->b, x, fill, lanes, picks);
}

static IrValue *scan_register(const Scanner *s, IrValue *x)
{
    unsigned lanes = ir_lanes(s->type);
    bool repeats = s->scan->kind->repeat == REPEAT_DROPPED, masks = s->target->mask_registers;
    for (unsigned by = 1; by < lanes; by *= 2) {
        Round round = scan_round(s, by, !repeats && !masks);
        IrValue *both =
            combine(s, scan_taken(s, &round, x, repeats || masks ? NULL : neutral(s)), x);
        x = masks && !repeats
                ? ir_select(s->b, mask_const(s->b->function, lanes, round.takers), both, x)
                : both;
    }
    return x;
}

/* All that a register of a linear recurrence needs of its factors. A lane is its term, plus `small`
 * times the value before; in a float with a unit, plus `large` times that, or NULL for once. */
typedef struct {
    IrValue *weights[MOST_ROUNDS]; /* of what each lane takes in; 0 if that is nothing */
    IrValue *small[2], *large[2];  /* the second have the last lane in every lane */
} Factors;

/* With a unit, the amount above 1 is composed as such: a factor near 1 would have rounded away most
 * of its bits, and the level that it settles at with them. */
static Factors compose(const Scanner *s, IrValue *factor, bool is_early)
{
    Factors f = {0};
    bool unit = s->scan->unit, splits = unit && ir_is_float(s->type);
    IrValue *whole = unit ? combine(s, factor, whole_factor(s)) : factor;
    for (unsigned i = 0; 1U << i < ir_lanes(s->type); i++) {
        Round round = scan_round(s, 1U << i, false);
        IrValue *takers = mask_const(s->b->function, ir_lanes(s->type), round.takers);
        f.weights[i] = ir_select(s->b, takers, whole, scan_number(s, 0));
        if (unit)
            factor =
                scan_multiply_add(s, f.weights[i], scan_taken(s, &round, factor, NULL), factor);
        whole = unit && !is_early
                    ? combine(s, factor, whole_factor(s))
                    : scan_multiply(s, whole, scan_taken(s, &round, whole, whole_factor(s)));
    }
    f.small[0] = splits ? factor : whole;
    /* Where little is left of the value before, adding it and taking most away would cancel. */
    if (splits && is_early) {
        IrValue *is_near =
            ir_compare(s->b, IR_GT, whole, ir_const_float(s->b->function, s->type, 0.5));
        f.small[0] = ir_select(s->b, is_near, factor, whole);
        f.large[0] = ir_select(s->b, is_near, scan_number(s, 1), scan_number(s, 0));
        f.large[1] = scan_last_lane(s, f.large[0]);
    }
    /* Products that vary make a register take so long that a slower hand-over does not show. */
    f.small[1] = is_early || s->scan->kind->op == IR_XOR ? scan_last_lane(s, f.small[0]) : NULL;
    return f;
}

/* Recurrences with one factor share them, and an invariant one is composed before the loop. */
static const Factors *factors_of(Chunk *chunk, Scanner s, Node *node, unsigned piece, IrValue *mask)
{
    Arena *arena = chunk->graph->survey->arena;
    bool is_early = !mask && !(node->traits & (NODE_VARIES | NODE_GUARDED));
    Map *known = is_early ? &chunk->origin->values : &chunk->values;
    const uintptr_t key[] = {(uintptr_t)node, (uintptr_t)s.scan->kind, s.type, s.scan->unit,
                             is_early ? 0 : piece};
    const Factors *factors = map_get(known, key, sizeof key);
    if (factors)
        return factors;
    IrValue *all = widen(chunk, node);
    s.b = is_early ? chunk->origin->b : s.b;
    IrValue *idle = s.scan->unit ? scan_number(&s, 0) : whole_factor(&s);
    if (mask)
        all = ir_select(s.b, mask, all, ir_const(s.b->function, all->type, ir_const_lane(idle, 0)));
    Factors own = compose(&s, scan_piece(s.b, all, piece, ir_lanes(s.type)), is_early);
    return *map_slot(arena, known, key, sizeof key) = arena_copy(arena, &own, sizeof own);
}

/* Moves `*before` on to the last lane, with the same bits. */
static IrValue *scan_linear(const Scanner *s, const Factors *f, IrValue *terms, IrValue **before)
{
    IrValue *y = *before, *ends[2];
    for (unsigned i = 0; 1U << i < ir_lanes(s->type); i++) {
        Round round = scan_round(s, 1U << i, false);
        terms = scan_multiply_add(s, f->weights[i], scan_taken(s, &round, terms, NULL), terms);
    }
    for (unsigned last = 0; last < 1U + (f->small[1] != NULL); last++) {
        ends[last] =
            scan_multiply_add(s, f->small[last], y, last ? scan_last_lane(s, terms) : terms);
        if (s->scan->unit && ir_is_float(s->type))
            ends[last] =
                combine(s, ends[last], f->large[last] ? scan_multiply(s, f->large[last], y) : y);
    }
    *before = f->small[1] ? ends[1] : scan_last_lane(s, ends[0]);
    return ends[0];
}

IrValue *scan_piece(IrBuilder *b, IrValue *x, unsigned index, unsigned lanes)
{
    return ir_lanes(x->type) == lanes ? x : vector_pick(b, x, NULL, lanes, (int)(index * lanes), 1);
}

IrValue *chunk_last_value(Chunk *chunk, IrValue *x)
{
    IrBuilder *b = chunk->b;
    if (!chunk->to)
        return chunk->lanes > 1 ? ir_extract(b, x, chunk->lanes - 1) : x;
    IrType type = ir_element(x->type);
    IrValue *slot = ir_alloca(b, ir_size(x->type), LANE_BLOCK);
    ir_store(b, slot, x);
    IrValue *end =
        ir_binary(b, IR_PTRADD, slot, ir_binary_const(b, IR_MUL, chunk->to, ir_size(type)));
    return ir_load(b, type, ir_offset(b, end, -(int64_t)ir_size(type)));
}

/* Scans a chunk that has whole iterations. Where factors would have to be masked, and so composed
 * anew, the lanes after the last that counts are computed in vain instead. */
static IrValue *scan_chunk(Chunk *chunk, const Node *node, Carried *carried)
{
    IrBuilder *b = chunk->b;
    const ScanForm *scan = recurrence_of(chunk->graph->recurrences, node->members[0])->scan;
    const Plan *plan = chunk->graph->plan;
    IrValue *terms = widen(chunk, node->in[0]), *pieces[MAX_LANES];
    IrValue *mask = scan->factor && !chunk->from ? NULL : chunk_mask(chunk);
    Scanner s = {b, scan, plan->target, terms->type};
    terms = mask ? ir_select(b, mask, terms, neutral(&s)) : terms;
    s.type = carried->vector->type;
    Scanner narrow = s;
    unsigned lanes = ir_lanes(s.type), run = lanes * ir_bits(s.type) / ir_bits(terms->type);
    narrow.type = ir_vector(terms->type, run = run < chunk->lanes ? run : chunk->lanes);
    chunk->graph->attempt->regroups |= (scan->kind->traits & KIND_ROUNDS) != 0;
    carried->before = carried->vector;
    for (unsigned i = 0, done = 0; i < chunk->lanes / run; i++) {
        IrValue *own = scan_piece(b, terms, i, run), *last = NULL;
        if (scan->factor) {
            const Factors *factors = factors_of(chunk, s, node->in[1], i, mask);
            pieces[done++] = scan_linear(&s, factors, own, &carried->vector);
            continue;
        }
        own = scan_register(&narrow, own);
        own = ir_is_int(s.type) ? ir_resize(b, s.type, own, true) : own;
        for (unsigned k = 0; k < run / lanes; k++)
            pieces[done++] = combine(&s, carried->vector, last = scan_piece(b, own, k, lanes));
        carried->vector = combine(&s, carried->vector, scan_last_lane(&s, last));
    }
    IrValue *values = vector_join(b, pieces, chunk->lanes / lanes);
    if (scan->factor && !mask)
        scan_settle(chunk, scan, &carried, &values, scan_not_finite(b, &values, 1));
    return values;
}

static void skip_unless(IrBuilder *b, IrValue *mask, Join *done, IrValue *values, IrValue *last)
{
    join_jump_if(b, ir_compare(b, IR_EQ, mask_bits(b, mask), flow_number(b, 0)), true, done,
                 (IrValue *[]){values, last});
}

/* An extreme seldom changes, and a selection often goes one way for long. Scalar code has a branch
 * then, which is guessed rightly, so a whole chunk that goes one way is not scanned either. */
static IrValue *scan_unless_quiet(Chunk *chunk, const Node *node, Carried *carried)
{
    IrBuilder *b = chunk->b;
    const ScanForm *scan = recurrence_of(chunk->graph->recurrences, node->members[0])->scan;
    bool selects = scan->kind->op == IR_XOR && scan->factor && scan->term->op != IR_PHI &&
                   node->in[1]->traits & NODE_VARIES;
    if (!(selects || scan->kind->traits & (KIND_LEAST | KIND_GREATEST)) || chunk_mask(chunk) ||
        chunk->lanes < FEW_LANES || chunk->graph->attempt->is_rehearsal)
        return scan_chunk(chunk, node, carried);
    unsigned lanes = ir_lanes(carried->vector->type);
    IrValue *terms = widen(chunk, node->in[0]), *before = carried->vector;
    IrValue *same = vector_pick(b, before, NULL, chunk->lanes, 0, 0), *changes = NULL;
    same = lanes == chunk->lanes ? before : same;
    Join done = join_new(b, 2);
    if (selects) {
        IrValue *factors = widen(chunk, node->in[1]), *zero = ir_const(b->function, terms->type, 0);
        skip_unless(b, ir_compare(b, IR_NE, factors, zero), &done, terms,
                    vector_pick(b, terms, NULL, lanes, (int)chunk->lanes - 1, 0));
        changes = ir_binary(b, IR_OR, ir_binary_const(b, IR_XOR, factors, ~(IrBits)0), terms);
        changes = ir_compare(b, IR_NE, changes, zero);
    } else {
        changes = ir_compare(b, choice_predicate(scan->kind, scan->takes_tie), terms, same);
    }
    skip_unless(b, changes, &done, same, before);
    /* What is computed from here on does not serve the other paths. */
    Chunk own = *chunk;
    own.values = (Map){0};
    for (unsigned i = 0; i < COUNT_OF(node->in) && node->in[i]; i++)
        chunk_set(&own, node->in[i], widen(chunk, node->in[i]));
    IrValue *values = scan_chunk(&own, node, carried);
    IrValue **both = join_fall(b, &done, (IrValue *[]){values, carried->vector});
    carried->vector = both[1];
    return both[0];
}

static Carried *chunk_carried(const Chunk *chunk, const Node *node)
{
    Carried *carried = chunk->carried->items;
    while (carried->node != node)
        carried++;
    return carried;
}

/* A step of several members may be cut into chunks in more than one way, but is scanned once. */
static IrValue *widen_members_scan(Chunk *chunk, const Node *node, Carried *carried)
{
    unsigned size = carried->iterations * node->count, first = (unsigned)chunk->elements[0];
    unsigned lanes = chunk->lanes < size ? chunk->lanes : size, start = first / size * size;
    unsigned least = ir_lanes(carried->vector->type);
    lanes = lanes < least ? least : lanes;
    if (!carried->step || carried->first != start) {
        IrValue **parts = ARENA_ARRAY(chunk->graph->survey->arena, IrValue *, size / lanes);
        for (unsigned i = 0; i < size / lanes; i++) {
            Chunk own = chunk_of(chunk, node->count, start + i * lanes, lanes);
            own.is_step = lanes == size;
            parts[i] = scan_chunk(&own, node, carried);
        }
        carried->step = vector_join(chunk->b, parts, size / lanes);
        carried->first = start;
    }
    return vector_pick(chunk->b, carried->step, NULL, chunk->lanes, (int)(first - start), 1);
}

IrValue *widen_scan(Chunk *chunk, const Node *node)
{
    const ScanForm *scan = recurrence_of(chunk->graph->recurrences, node->members[0])->scan;
    Carried *carried = chunk_carried(chunk, node);
    if (scan->order > 1)
        return widen_system(chunk, node);
    if (scan->bounds[0])
        return widen_bounded(chunk, node, carried);
    return node->count > 1 ? widen_members_scan(chunk, node, carried)
                           : scan_unless_quiet(chunk, node, carried);
}

IrValue *widen_scan_before(Chunk *chunk, const Node *node)
{
    IrBuilder *b = chunk->b;
    IrValue *after = widen(chunk, node->in[0]), *pieces[MAX_LANES];
    IrValue *before = chunk_carried(chunk, node->in[0])->before;
    unsigned lanes = ir_lanes(before->type);
    if (chunk->lanes == 1)
        return before;
    for (unsigned i = 0; i < chunk->lanes / lanes; i++) {
        IrValue *own = scan_piece(b, after, i, lanes);
        pieces[i] = vector_pick(b, before, own, lanes, (int)lanes - 1, 1);
        before = own;
    }
    return vector_join(b, pieces, chunk->lanes / lanes);
}
