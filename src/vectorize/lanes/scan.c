/* Scans: the running values of a recurrence. The maps of a register's iterations are composed in
 * log2(lanes) rounds, and only then applied to what came before. So a register waits for one
 * operation of the register before. */
#include "vectorize/lanes/scan.h"

#include "target/instruction.h"

enum { FEW_LANES = 4 };

Node *scan_formula(Graph *graph, const Formula *formula, IrType type)
{
    IrValue *value = formula->value;
    Node *own = value ? graph_bundle(graph, &value, 1) : NULL, *in[2] = {0};
    if (value && !own)
        return NULL;
    if (own && !formula->in[0] && ir_is_float(type) && own->type != type)
        return graph_unary(graph, ir_bits(own->type) < ir_bits(type) ? IR_FPEXT : IR_FPTRUNC, type,
                           own);
    if (!formula->in[0])
        return ir_is_int(type) ? graph_resize(graph, own, type, false) : own;
    for (unsigned i = 0; i < COUNT_OF(in) && formula->in[i]; i++)
        if (!(in[i] = scan_formula(graph, formula->in[i], type)))
            return NULL;
    if (own)
        return graph_select(graph, own, in[0], in[1]);
    unsigned flags = ir_is_float(type) ? IR_CONTRACT | IR_FUSE : 0;
    return graph_operation(
        graph, (Node){.op = formula->op, .type = type, .flags = flags, .in = {in[0], in[1]}});
}

/* The narrowest type in which a whole chunk of terms adds up, if that is narrower than their own.
 */
static IrType type_of_sums(const Reduction *r, const Node *term)
{
    Range own = range_as(term->range, term->type, true);
    for (IrType type = IR_I16; r->scan->kind->op == IR_ADD && !r->scan->factor && type < term->type;
         type++) {
        Range room = range_whole(ir_bits(type), true);
        if (term->source_bits <= ir_bits(type) && own.lo >= room.lo / MAX_LANES &&
            own.hi <= room.hi / MAX_LANES)
            return type;
    }
    return term->type;
}

static Node *scan_node(Graph *graph, const Reduction *r, unsigned period, Node *term, Node *factor)
{
    IrValue **members = ARENA_ARRAY(graph->survey->arena, IrValue *, period);
    for (unsigned i = 0; i < period; i++)
        members[i] = r->phi;
    graph->reads_sum = true;
    return graph_node(graph,
                      (Node){.kind = NODE_SCAN,
                             .type = r->phi->type,
                             .count = period,
                             .members = members,
                             .traits = period == 1 ? NODE_IN_TURN : 0,
                             .in = {graph_narrow(graph, term, type_of_sums(r, term)),
                                    factor ? graph_narrow(graph, factor, term->type) : NULL}});
}

/* Each member's node has the terms of all. */
static Node *scan_system(Graph *graph, const Reduction *r)
{
    Node model = {.kind = NODE_SCAN, .type = r->phi->type, .count = 1, .traits = NODE_IN_TURN};
    model.predicate = (uint8_t)r->scan->order;
    model.members = arena_copy(graph->survey->arena, &r->phi, sizeof r->phi);
    for (unsigned i = 0; i < r->scan->order; i++) {
        Node *term = scan_formula(graph, r->scan->members[i]->scan->term, model.type);
        if (!term)
            return NULL;
        model.in[i] = graph_narrow(graph, term, model.type);
    }
    graph->reads_sum = true;
    return graph_node(graph, model);
}

Node *graph_scan_of(Graph *graph, const Reduction *r)
{
    if (r->scan->order > 1)
        return scan_system(graph, r);
    Node *term = scan_formula(graph, r->scan->term, r->phi->type);
    Node *factor = r->scan->factor ? scan_formula(graph, r->scan->factor, r->phi->type) : NULL;
    return term && (factor || !r->scan->factor) ? scan_node(graph, r, 1, term, factor) : NULL;
}

/* The steps of a loop that is unrolled by hand. */
static Node *scan_members(Graph *graph, const Reduction *r, IrValue *const *values, unsigned count)
{
    IrValue *terms[MAX_LANES];
    if (count > MAX_LANES || count & (count - 1) || !scan_terms(r, values, count, terms))
        return NULL;
    for (unsigned i = 0; i < count; i++)
        if (recurrence_sources(graph->recurrences, terms[i]))
            return NULL;
    Node *term = graph_bundle(graph, terms, count);
    return term && !(term->traits & NODE_IN_TURN) ? scan_node(graph, r, count, term, NULL) : NULL;
}

Node *graph_scan(Graph *graph, IrValue *const *values, unsigned count)
{
    VEC_FOR (r, &graph->recurrences->all) {
        if (!r->scan || (values[count - 1] != r->result && values[0] != r->phi))
            continue;
        /* Only then has the start of a float extreme been checked. */
        if (r->key && ir_is_float(r->type) && !(graph->recurrences->scanned & recurrence_bit(r)))
            continue;
        if (count > 1)
            return scan_members(graph, r, values, count);
        Node *after = graph_scan_of(graph, r);
        if (!after || values[0] == r->result)
            return after;
        return graph_node(graph,
                          (Node){.kind = NODE_SCAN_BEFORE, .type = after->type, .in = {after}});
    }
    return NULL;
}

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
    return ir_splat(b, values[r->index], lanes < most ? lanes : most);
}

/* The maps of a register's lanes. With the scan's unit, `factor` is the amount above 1. */
typedef struct {
    IrValue *term, *factor;
} Maps;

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
    return ir_binary(s->b, ir_is_float(s->type) ? IR_FMUL : IR_MUL, x, y);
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

/* `factors` builds where the factors are known, which may be before the loop. A lane that takes in
 * nothing is given the factor 0. With a unit, the amount above 1 is composed as such: a factor
 * near 1 would have rounded away most of its bits, and the level that it settles at with them. */
static Maps compose(const Scanner *s, const Scanner *factors, Maps maps, IrValue **product)
{
    bool unit = s->scan->unit, is_early = factors->b != s->b;
    IrValue *whole = unit ? combine(factors, maps.factor, scan_number(s, 1)) : maps.factor;
    for (unsigned by = 1; by < ir_lanes(s->type); by *= 2) {
        Round round = scan_round(s, by, false);
        IrValue *takers = mask_const(s->b->function, ir_lanes(s->type), round.takers);
        IrValue *weights = ir_select(factors->b, takers, whole, scan_number(s, 0));
        maps.term =
            scan_multiply_add(s, weights, scan_taken(s, &round, maps.term, NULL), maps.term);
        if (unit)
            maps.factor = scan_multiply_add(
                factors, weights, scan_taken(factors, &round, maps.factor, NULL), maps.factor);
        whole = unit && !is_early
                    ? combine(factors, maps.factor, scan_number(s, 1))
                    : scan_multiply(factors, whole,
                                    scan_taken(factors, &round, whole, scan_number(s, 1)));
    }
    *product = whole;
    return maps;
}

/* Moves `*before` on to the last lane, with the same bits. */
static IrValue *scan_linear(const Scanner *s, const Scanner *factors, Maps maps, IrValue **before)
{
    IrValue *product = NULL, *y = *before, *ends[2];
    maps = compose(s, factors, maps, &product);
    bool splits = s->scan->unit && ir_is_float(s->type);
    IrValue *small = splits ? maps.factor : product, *large = NULL;
    /* Where little is left of the value before, adding it and taking most of it away would cancel.
     */
    if (splits && factors->b != s->b) {
        IrValue *is_near =
            ir_compare(factors->b, IR_GT, product, ir_const_float(s->b->function, s->type, 0.5));
        small = ir_select(factors->b, is_near, small, product);
        large = ir_select(factors->b, is_near, scan_number(s, 1), scan_number(s, 0));
    }
    /* Factors that vary make a register take so long that a slower hand-over does not show. */
    bool is_slow = factors->b == s->b;
    for (unsigned last = 0; last < 2U - is_slow; last++) {
        ends[last] = scan_multiply_add(s, last ? scan_last_lane(factors, small) : small, y,
                                       last ? scan_last_lane(s, maps.term) : maps.term);
        IrValue *rest =
            large ? scan_multiply(s, last ? scan_last_lane(factors, large) : large, y) : y;
        ends[last] = splits ? combine(s, ends[last], rest) : ends[last];
    }
    *before = is_slow ? scan_last_lane(s, ends[0]) : ends[1];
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
    IrValue *slot = ir_alloca(b, ir_size(x->type) + MAX_LANES, LANE_BLOCK);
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
    IrValue *all = node->in[1] ? widen(chunk, node->in[1]) : NULL;
    IrValue *mask = all && !chunk->from ? NULL : chunk_mask(chunk);
    Scanner s = {b, scan, plan->target, terms->type};
    terms = mask ? ir_select(b, mask, terms, neutral(&s)) : terms;
    all = mask && all ? ir_select(b, mask, all, scan_number(&s, !scan->unit)) : all;
    s.type = carried->vector->type;
    Scanner factors = s, narrow = s;
    if (all && !mask && !(node->in[1]->traits & (NODE_VARIES | NODE_GUARDED)))
        factors.b = chunk->origin->b;
    unsigned lanes = ir_lanes(s.type), run = lanes * ir_bits(s.type) / ir_bits(terms->type);
    narrow.type = ir_vector(terms->type, run = run < chunk->lanes ? run : chunk->lanes);
    chunk->graph->attempt->regroups |= (scan->kind->traits & KIND_ROUNDS) != 0;
    carried->before = carried->vector;
    for (unsigned i = 0, done = 0; i < chunk->lanes / run; i++) {
        IrValue *own = scan_piece(b, terms, i, run), *last = NULL;
        if (all) {
            Maps maps = {own, scan_piece(factors.b, all, i, lanes)};
            pieces[done++] = scan_linear(&s, &factors, maps, &carried->vector);
            continue;
        }
        own = scan_register(&narrow, own);
        own = ir_is_int(s.type) ? ir_resize(b, s.type, own, true) : own;
        for (unsigned k = 0; k < run / lanes; k++)
            pieces[done++] = combine(&s, carried->vector, last = scan_piece(b, own, k, lanes));
        carried->vector = combine(&s, carried->vector, scan_last_lane(&s, last));
    }
    IrValue *values = vector_join(b, pieces, chunk->lanes / lanes);
    if (all && !mask)
        scan_settle(chunk, scan, &carried, &values);
    return values;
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
    if (node->predicate)
        return widen_system(chunk, node);
    Carried *carried = chunk_carried(chunk, node);
    return node->count > 1 ? widen_members_scan(chunk, node, carried)
                           : scan_chunk(chunk, node, carried);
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
