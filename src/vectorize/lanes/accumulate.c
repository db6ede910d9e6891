/* Emits terms. A lane that is switched off leaves its accumulator exactly as it was. */
#include "vectorize/lanes/term.h"

#include "target/instruction.h"
#include "vectorize/lanes/fold.h"

enum { LEAST_GROUPED_BYTES = 16 };

static IrType grouped_element(const Term *term)
{
    return term->op == IR_DOT2 || term->op == IR_DOT4 || term->op == IR_SDOT4 ||
                   term->op == IR_UDOT4
               ? IR_I32
               : IR_I64;
}

bool term_pads(const Term *term, unsigned lanes)
{
    return (term->form == TERM_GROUPED || term->form == TERM_BYTE_PAIRS ||
            term->form == TERM_WORD_BITS) &&
           lanes * ir_size(term->x->type) < LEAST_GROUPED_BYTES;
}

IrType term_accumulator(const Plan *plan, const Term *term, unsigned lanes, bool compact)
{
    if (term->form == TERM_COUNT || term->form == TERM_BITS || term->form == TERM_SERIAL)
        return term->type;
    if (term->form == TERM_COMBINED)
        return ir_vector(term->type, term->field->combiner->parts * lanes);
    if (term->form != TERM_PLAIN) {
        unsigned bytes = lanes * ir_size(term->x->type);
        lanes = (bytes < LEAST_GROUPED_BYTES ? LEAST_GROUPED_BYTES : bytes) /
                ir_size(grouped_element(term));
    }
    /* A NaN must meet an accumulator to be passed over, and not another leaf. */
    while (compact && term->type != IR_I1 && ir_is_int(term->type) &&
           lanes * ir_bits(term->type) > plan->target->vector_bits)
        lanes /= 2;
    return ir_vector(term->type, lanes);
}

IrValue *term_neutral(IrBuilder *b, const Term *term, IrType type)
{
    return term->from_zero ? ir_const(b->function, type, 0)
                           : kind_neutral(kind_of(term->kind->lane_op), b->function, type);
}

/* Whether `x` is loaded, and perhaps resized, under a mask that has no more lanes on than this. */
static bool is_zero_unless(const IrValue *x, const IrValue *mask)
{
    while (x->op == IR_ZEXT || x->op == IR_SEXT || x->op == IR_TRUNC)
        x = x->operands[0];
    bool is_cleared = x->op == IR_SELECT && ir_is_const(x->operands[2], 0);
    const IrValue *own = x->op == IR_LOAD_IF ? x->operands[1] : is_cleared ? x->operands[0] : NULL;
    return own && (own == mask || (own->op == IR_AND && mask->op == IR_AND &&
                                   own->operands[0] == mask->operands[0] &&
                                   own->operands[1] == mask->operands[1]));
}

static IrValue *or_neutral(IrBuilder *b, const Term *term, IrValue *mask, IrValue *x)
{
    if (!mask || (ir_is_const(x, 0) && kind_starts_at_zero(term->kind)))
        return x;
    if (is_zero_unless(x, mask) && kind_starts_at_zero(term->kind))
        return x;
    if (ir_element(x->type) != IR_I1)
        return ir_select(b, mask, x, term_neutral(b, term, x->type));
    return term->kind->op == IR_AND ? ir_binary(b, IR_OR, x, ir_binary_const(b, IR_XOR, mask, 1))
                                    : ir_binary(b, IR_AND, mask, x);
}

static IrValue *padded(IrBuilder *b, IrValue *x)
{
    while (ir_size(x->type) < LEAST_GROUPED_BYTES) {
        bool same = x->op == IR_CONST && ir_is_const(x, 0);
        IrType wider = ir_vector(x->type, 2 * ir_lanes(x->type));
        x = same ? ir_const(b->function, wider, 0)
                 : vector_pick(b, x, ir_const(b->function, x->type, 0), ir_lanes(wider), 0, 1);
    }
    return x;
}

static IrValue *grouped(IrBuilder *b, IrOp op, IrType element, IrValue *x, IrValue *y)
{
    return ir_emit(b, op, ir_vector(element, ir_size(x->type) / ir_size(element)), 2,
                   (IrValue *[]){x, y});
}

static IrValue *zero_where_off(IrBuilder *b, const Term *term, IrValue *mask, IrValue *x)
{
    if (!mask || mask->op != IR_CONST || x->op != IR_CONST)
        return or_neutral(b, term, mask, x);
    uint64_t lanes[MAX_LANES];
    for (unsigned i = 0; i < ir_lanes(x->type); i++)
        lanes[i] = mask->lanes[i] ? x->lanes[i] : 0;
    return ir_const_lanes(b->function, x->type, lanes);
}

/* The lanes that the term's instruction adds up before a factor can multiply them. */
static unsigned factor_group(const Term *term)
{
    bool at_pairs =
        term->form == TERM_BYTE_PAIRS && range_fits(term->factor->range, IR_I32, 16, true);
    return at_pairs ? 2 : ir_size(grouped_element(term)) / ir_size(term->x->type);
}

/* The term's factor for lane `part` of each group, as `type`. */
static IrValue *widen_factor(Chunk *chunk, const Term *term, IrType type, unsigned part)
{
    Graph *graph = chunk->graph;
    unsigned group = factor_group(term);
    Chunk firsts = chunk_of(chunk, chunk->period, 0, ir_lanes(type));
    firsts.is_step = false;
    for (unsigned i = 0; i < firsts.lanes; i++)
        firsts.elements[i] =
            i * group + part < chunk->lanes ? chunk->elements[i * group + part] : -1;
    Node *factor = graph_resize(graph, term->factor, ir_element(type), true);
    return widen(&firsts, graph_narrow(graph, factor, factor->type));
}

/* Whether the first lane of each group has the factor of them all. */
static bool shares_factors(const Chunk *chunk, const Term *term)
{
    unsigned group = factor_group(term), repeats = term->factor->repeats;
    for (unsigned i = 0; term->factor->traits & (NODE_VARIES | NODE_DIFFERS) && i < chunk->lanes;
         i++) {
        int own = chunk->elements[i], first = chunk->elements[i & -group];
        if (own >= 0 && (first < 0 || (unsigned)(own ^ first) >= repeats))
            return false;
    }
    return true;
}

static IrValue *grouped_sums(Chunk *chunk, const Term *term, IrValue *mask, unsigned part)
{
    IrBuilder *b = chunk->b;
    IrValue *x = widen(chunk, term->x), *y = term->y ? widen(chunk, term->y) : NULL;
    /* One factor of zero is enough; a constant or a masked load is that for nothing. */
    bool by_y = y && term->op != IR_SAD && mask &&
                (is_zero_unless(y, mask) || (y->op == IR_CONST && mask->op == IR_CONST));
    x = padded(b, by_y ? x : zero_where_off(b, term, mask, x));
    if (!y)
        return ir_unary(b, IR_CTPOP,
                        ir_cast(b, IR_BITCAST, ir_vector(IR_I64, ir_size(x->type) / 8), x));
    y = padded(b, by_y || term->op == IR_SAD ? zero_where_off(b, term, mask, y) : y);
    IrValue *sums = NULL;
    if (term->form == TERM_BYTE_PAIRS) {
        IrValue *pairs = grouped(b, IR_DOT2_BYTES, IR_I16, x, y);
        if (term->factor && factor_group(term) == 2)
            return grouped(b, IR_DOT2, IR_I32, pairs, widen_factor(chunk, term, pairs->type, part));
        sums = grouped(b, IR_DOT2, IR_I32, pairs, ir_const(b->function, pairs->type, 1));
    } else {
        sums = grouped(b, term->op, grouped_element(term), x, y);
    }
    if (term->factor)
        sums = ir_binary(b, IR_MUL, sums, widen_factor(chunk, term, sums->type, part));
    if (term->negated)
        sums = ir_binary(b, IR_SUB, ir_const(b->function, sums->type, 0), sums);
    return ir_resize(b, term->type, sums, true);
}

/* Where an order of lanes has parted the elements that share a factor, one lane of each group is
 * taken at a time. */
static IrValue *grouped_value(Chunk *chunk, const Term *term, IrValue *mask)
{
    IrBuilder *b = chunk->b;
    if (!term->factor || shares_factors(chunk, term))
        return grouped_sums(chunk, term, mask, 0);
    IrValue *all = NULL;
    for (unsigned group = factor_group(term), part = 0; part < group; part++) {
        IrValue *own = mask_const(b->function, chunk->lanes, UINT64_MAX / low_lanes(group) << part);
        IrValue *sums = grouped_sums(chunk, term, mask_both(b, mask, own), part);
        all = all ? ir_binary(b, IR_ADD, all, sums) : sums;
    }
    return all;
}

static IrValue *mask_value(Chunk *chunk, const Term *term, IrValue *mask)
{
    IrBuilder *b = chunk->b;
    IrValue *bits = mask_bits(b, mask);
    if (chunk->on != low_lanes(chunk->lanes))
        bits = ir_binary_const(b, IR_AND, bits, chunk->on);
    if (term->form == TERM_COUNT)
        return ir_unary(b, IR_CTPOP, bits);
    return chunk->elements[0] ? ir_binary_const(b, IR_SHL, bits, (IrBits)chunk->elements[0]) : bits;
}

static IrValue *counted_in_lanes(Chunk *chunk, IrValue *counts, IrValue *mask)
{
    IrBuilder *b = chunk->b;
    if (chunk->graph->plan->target->mask_registers)
        return ir_select(b, mask, ir_binary_const(b, IR_ADD, counts, 1), counts);
    return ir_binary(b, IR_SUB, counts, ir_cast(b, IR_SEXT, counts->type, mask));
}

static IrValue *weighted(Chunk *chunk, const Term *term, IrValue *value)
{
    IrBuilder *b = chunk->b;
    const Node *weight = term->weight;
    if (!weight)
        return value;
    IrValue *start = weight->count ? frame_value(chunk->origin, weight->members[0])
                                   : ir_const(b->function, IR_I64, 0);
    Frame frame = frame_at(chunk->origin, b, chunk->iteration, chunk_first_iteration(chunk));
    IrValue *first = frame_advance(&frame, ir_resize(b, IR_I32, start, false), weight->step);
    return ir_binary(b, IR_MUL, value,
                     ir_splat(b, ir_resize(b, term->type, first, false), ir_lanes(value->type)));
}

static IrValue *in_order(Chunk *chunk, const Term *term, IrValue *accumulator, IrValue *mask)
{
    IrValue *x = or_neutral(chunk->b, term, mask, widen(chunk, term->x));
    for (unsigned i = 0; i < chunk->lanes; i++)
        if (chunk->on >> i & 1)
            accumulator =
                ir_binary(chunk->b, term->kind->op, accumulator, ir_extract(chunk->b, x, i));
    return accumulator;
}

Held term_parts(IrBuilder *b, const Term *term, IrValue *accumulator)
{
    Held held = {{accumulator}};
    for (unsigned i = 0; term->field->combiner->parts > 1 && i < MAX_PARTS; i++)
        held.parts[i] = vector_half(b, accumulator, i);
    return held;
}

static IrValue *combined(IrBuilder *b, const Term *term, IrValue *accumulator, Held later,
                         unsigned distance)
{
    const Combiner *combiner = term->field->combiner;
    Held both =
        combiner->combine(b, term->field, term_parts(b, term, accumulator), later, distance);
    return vector_join(b, both.parts, combiner->parts);
}

IrValue *term_combine(IrBuilder *b, const Term *term, IrValue *earlier, IrValue *later,
                      unsigned distance)
{
    if (term->form == TERM_COMBINED)
        return combined(b, term, earlier, term_parts(b, term, later), distance);
    /* LESSER and GREATER pass over a NaN in their first operand only. */
    IrOp op = term->kind->lane_op;
    return op == IR_LESSER || op == IR_GREATER ? ir_binary(b, op, later, earlier)
                                               : ir_binary(b, op, earlier, later);
}

/* accumulator + x, for a float x that is negated or a product; NULL for any other. */
static IrValue *fused(Chunk *chunk, const Term *term, IrValue *accumulator)
{
    IrBuilder *b = chunk->b;
    bool negated = node_is(term->x, IR_FNEG);
    Node *x = negated ? term->x->in[0] : term->x;
    if (term->kind->op != IR_FADD)
        return NULL;
    if (!node_is(x, IR_FMUL) || !(x->flags & IR_CONTRACT) ||
        !instruction_find(chunk->graph->plan->target, IR_FMA, term->type, IR_VOID, 0))
        return negated ? ir_binary(b, IR_FSUB, accumulator, widen(chunk, x)) : NULL;
    IrValue *factors[] = {widen(chunk, x->in[0]), widen(chunk, x->in[1]), accumulator};
    for (int sign = -1; sign <= 1; sign += 2)
        if (factors[1] == ir_const_float(b->function, factors[1]->type, sign))
            return ir_binary(b, negated == (sign > 0) ? IR_FSUB : IR_FADD, accumulator, factors[0]);
    if (negated)
        factors[0] = ir_unary(b, IR_FNEG, factors[0]);
    return ir_emit(b, IR_FMA, accumulator->type, 3, factors);
}

/* A plain term in an accumulator with a lane for each element. */
static IrValue *lane_by_lane(Chunk *chunk, const Term *term, IrValue *accumulator, IrValue *mask,
                             unsigned distance)
{
    IrBuilder *b = chunk->b;
    IrValue *result = fused(chunk, term, accumulator);
    bool merges = result || term_is_positional(term) ||
                  (chunk->graph->plan->target->mask_registers && term->type != IR_I1);
    if (!result)
        result = term_combine(b, term, accumulator,
                              or_neutral(b, term, merges ? NULL : mask, widen(chunk, term->x)),
                              distance);
    return mask && merges ? ir_select(b, mask, result, accumulator) : result;
}

/* With write masks, a register at a time takes half the instructions that folding them first would.
 */
static IrValue *register_by_register(Chunk *chunk, const Term *term, IrValue *accumulator,
                                     IrValue *mask)
{
    IrBuilder *b = chunk->b;
    IrValue *x = widen(chunk, term->x);
    for (unsigned first = 0, lanes = ir_lanes(accumulator->type); first < chunk->lanes;
         first += lanes)
        accumulator = ir_select(
            b, vector_pick(b, mask, NULL, lanes, (int)first, 1),
            term_combine(b, term, accumulator, vector_pick(b, x, NULL, lanes, (int)first, 1), 0),
            accumulator);
    return accumulator;
}

/* The mask of the lanes that must be left out, short of those that `on` can take out of bits. */
static IrValue *mask_of_term(Chunk *chunk, const Term *term)
{
    IrValue *mask = NULL;
    if (term->form == TERM_COUNT || term->form == TERM_BITS) {
        uint64_t on = chunk->on;
        chunk->on = low_lanes(chunk->lanes);
        mask = chunk_mask(chunk);
        chunk->on = on;
    } else {
        /* An element that is taken twice does an idempotent kind no harm. */
        bool again = term->kind->repeat == REPEAT_DROPPED && chunk_may_repeat(chunk, term->x);
        mask = again ? chunk_running(chunk) : chunk_mask(chunk);
    }
    return mask_both(chunk->b, mask, term->guard ? widen(chunk, term->guard) : NULL);
}

IrValue *term_accumulate(Chunk *chunk, const Term *term, IrValue *accumulator, unsigned distance)
{
    IrBuilder *b = chunk->b;
    chunk->graph->attempt->regroups |= term_regroups(term);
    IrValue *mask = mask_of_term(chunk, term), *value = NULL;
    IrType type = ir_vector(term->type, chunk->lanes);
    if (!accumulator && (term->from_zero ||
                         (term->kind->traits & (KIND_LEAST | KIND_GREATEST) && ir_is_float(type))))
        accumulator = term_neutral(b, term, type);
    if (term->form == TERM_COMBINED && !term_is_positional(term))
        return combined(b, term, accumulator,
                        (Held){{or_neutral(b, term, mask, widen(chunk, term->x))}}, distance);
    if (term->form == TERM_SERIAL)
        return in_order(chunk, term, accumulator, mask);
    if (term->form == TERM_COUNT && accumulator && ir_is_vector(accumulator->type))
        return counted_in_lanes(chunk, accumulator, mask);
    if (term->form == TERM_COUNT || term->form == TERM_BITS)
        value = mask_value(chunk, term, mask);
    else if (term->form != TERM_PLAIN && term->form != TERM_COMBINED)
        value = grouped_value(chunk, term, mask);
    else if (accumulator && accumulator->type == type && !term->weight)
        return lane_by_lane(chunk, term, accumulator, mask, distance);
    else if (accumulator && ir_is_vector(accumulator->type) && term->guard && !term->weight &&
             term->form == TERM_PLAIN && chunk->graph->plan->target->mask_registers &&
             term->type != IR_I1)
        return register_by_register(chunk, term, accumulator, mask);
    else
        value = or_neutral(b, term, mask, widen(chunk, term->x));
    value = weighted(chunk, term, value);
    if (!accumulator)
        return value;
    while (value->type != accumulator->type)
        value = fold_halves(b, term->kind->lane_op, value);
    return term_combine(b, term, accumulator, value, distance);
}
