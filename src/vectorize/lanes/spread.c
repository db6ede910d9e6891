/* Many lanes that come from a few values: a scale for each group of elements, or the bit fields of
 * a word. The few are computed once, side by side, and one shuffle spreads them, or their bytes.
 *
 *     {s, s, t, t}                          ->  shuffle {s, t}
 *     {w & 1, w >> 1 & 1, ..., w >> 31}     ->  (bytes of w, each 8 times) & {1, 2, 4, ...} ? 1 : 0
 */
#include "vectorize/lanes/widen.h"

enum { LONGEST_FIELD = 8 };

Node *graph_spread(Graph *graph, Node *source, unsigned source_count, IrType type,
                   const unsigned *places, unsigned count)
{
    if (source->type == type && !(source->traits & NODE_DIFFERS))
        return source;
    bool is_known =
        source->type == type && source->kind == NODE_SCALARS && !(source->traits & NODE_UNKNOWN);
    IrValue **members = ARENA_ARRAY(graph->survey->arena, IrValue *, count);
    for (unsigned i = 0; i < count; i++)
        members[i] = is_known ? source->members[places[i]]
                              : ir_const(graph->survey->function, IR_I32, places[i]);
    if (is_known)
        return graph_scalars(graph, members, count);
    return graph_node(graph, (Node){.kind = NODE_SPREAD,
                                    .type = type,
                                    .count = count,
                                    .members = members,
                                    .source = source,
                                    .source_count = source_count});
}

/* The different ones among `values`, and the number of each value among those. */
static IrValues distinct(Arena *arena, IrValue *const *values, unsigned count, unsigned *places)
{
    IrValues few = {0};
    Map numbers = {0};
    for (unsigned i = 0; i < count; i++) {
        void **number = map_slot(arena, &numbers, &values[i], sizeof *values);
        if (!*number) {
            VEC_PUSH(arena, &few, values[i]);
            *number = (void *)(uintptr_t)few.count;
        }
        places[i] = (unsigned)(uintptr_t)*number - 1;
    }
    return few;
}

/* NULL unless it can be computed for any elements, in any order. */
static Node *bundle_sources(Graph *graph, IrValues sources)
{
    Node *node = graph_bundle(graph, sources.items, sources.count);
    return node && !(node->traits & (NODE_IN_TURN | NODE_GUARDED)) ? node : NULL;
}

/* Loads from one array are as cheap to shuffle as what is computed from them. */
static bool are_nearby_loads(const Survey *survey, IrValues values)
{
    const AddressOrigin *origin = NULL;
    VEC_FOR (value, &values) {
        const IrValue *x =
            ir_ops[(*value)->op].form == IR_FORM_CAST ? (*value)->operands[0] : *value;
        if (!is_load(x) || (origin && survey_address(survey, x).origin != origin))
            return false;
        origin = survey_address(survey, x).origin;
    }
    return true;
}

static Node *bundle_repeats(Graph *graph, IrValue *const *values, unsigned count, unsigned *places)
{
    IrValues few = distinct(graph->survey->arena, values, count, places);
    if (few.count * LEAST_REPEATS > count || are_nearby_loads(graph->survey, few))
        return NULL;
    Node *source = bundle_sources(graph, few);
    return source ? graph_spread(graph, source, few.count, source->type, places, count) : NULL;
}

/* A value that is the `bits` of `source`, shifted right by `shift`, or left if that is negative. */
typedef struct {
    IrValue *source;
    uint64_t bits;
    int shift;
} BitField;

static uint64_t shifted_left(uint64_t bits, int count)
{
    return count <= -64 || count >= 64 ? 0 : count < 0 ? bits >> -count : bits << count;
}

/* The same field, in terms of the operand of its source; false if it is none of that. */
static bool trace_step(BitField *field)
{
    const IrValue *value = field->source;
    if (!is_lanewise(value) || !ir_is_int(value->operands[0]->type) ||
        value->operands[0]->type == IR_I1 ||
        (value->operand_count > 1 && value->operands[1]->op != IR_CONST))
        return false;
    uint64_t constant = value->operand_count > 1 ? (uint64_t)value->operands[1]->bits : 0;
    uint64_t bits = field->bits, ones = (uint64_t)ir_ones(value->operands[0]->type);
    bool shifts = value->op == IR_LSHR || value->op == IR_ASHR || value->op == IR_SHL;
    if (shifts ? constant >= ir_bits(value->type)
               : value->op != IR_AND && value->op != IR_TRUNC && value->op != IR_ZEXT &&
                     value->op != IR_SEXT)
        return false;
    int shift = !shifts ? 0 : value->op == IR_SHL ? -(int)constant : (int)constant;
    /* Copies of the sign are no bits of the operand. */
    if ((value->op == IR_ASHR || value->op == IR_SEXT) && bits & ~(ones >> shift))
        return false;
    bits = value->op == IR_AND ? bits & constant : shifted_left(bits, shift) & ones;
    *field = (BitField){value->operands[0], bits, field->shift + shift};
    return true;
}

static BitField trace(const Graph *graph, IrValue *value)
{
    BitField field = {value, (uint64_t)ir_ones(value->type), 0};
    for (unsigned i = 0; i < LONGEST_FIELD && !graph_layer_of(graph, field.source); i++)
        if (!trace_step(&field))
            break;
    return field;
}

/* The members of a bundle of bit fields, each within one byte of its source. */
typedef struct {
    IrValue **sources;
    unsigned *bytes;
    IrValue **masks, **counts; /* of that byte, and by which to shift it right */
    IrValue **results;         /* with all the field's bits set */
    bool are_bits, shift_alike, shift_right, share_byte;
} BitFields;

static bool trace_all(const Graph *graph, IrValue *const *values, unsigned count, BitFields *all)
{
    IrFunction *function = graph->survey->function;
    IrValue **room = ARENA_ARRAY(graph->survey->arena, IrValue *, 4 * count);
    *all = (BitFields){room, all->bytes, room + count, room + 2 * count, room + 3 * count, true,
                       true, true,       true};
    for (unsigned i = 0; i < count; i++) {
        BitField field = trace(graph, values[i]);
        unsigned byte = field.bits ? (unsigned)__builtin_ctzll(field.bits) / 8 : 0;
        int shift = field.shift - 8 * (int)byte;
        if (!field.bits || field.bits >> 8 * byte > UINT8_MAX || field.source == values[i] ||
            (i && field.source->type != all->sources[0]->type))
            return false;
        all->sources[i] = field.source;
        all->bytes[i] = byte;
        all->masks[i] = ir_const(function, IR_I8, field.bits >> 8 * byte);
        all->counts[i] = ir_const(function, IR_I8, (IrBits)shift);
        all->results[i] =
            ir_const(function, values[i]->type, shifted_left(field.bits, -field.shift));
        all->are_bits &= !(field.bits & (field.bits - 1));
        all->shift_alike &= all->counts[i] == all->counts[0];
        all->shift_right &= shift >= 0;
        all->share_byte &= byte == all->bytes[0];
    }
    return true;
}

static Node *bundle_fields(Graph *graph, IrValue *const *values, unsigned count, unsigned *places)
{
    IrType type = values[0]->type;
    BitFields all = {.bytes = ARENA_ARRAY(graph->survey->arena, unsigned, count)};
    if (!ir_is_int(type) || !trace_all(graph, values, count, &all))
        return NULL;
    bool tests = all.are_bits && !all.shift_alike;
    IrValues few = distinct(graph->survey->arena, all.sources, count, places);
    if (2 * few.count > count ||
        (!tests && (all.share_byte || !(all.shift_right || all.shift_alike))))
        return NULL;
    unsigned size = ir_size(few.items[0]->type);
    for (unsigned i = 0; i < count; i++)
        places[i] = places[i] * size + all.bytes[i];
    Node *x = size == 1 ? graph_bundle(graph, all.sources, count) : bundle_sources(graph, few);
    if (!x)
        return NULL;
    x = size == 1 ? x : graph_spread(graph, x, few.count, IR_I8, places, count);
    x = graph_binary(graph, IR_AND, x, graph_scalars(graph, all.masks, count));
    if (tests)
        return graph_select(graph, graph_compare(graph, IR_NE, x, graph_const(graph, IR_I8, 0)),
                            graph_scalars(graph, all.results, count), graph_const(graph, type, 0));
    if (all.shift_right)
        return graph_resize(
            graph, graph_binary(graph, IR_LSHR, x, graph_scalars(graph, all.counts, count)), type,
            false);
    return graph_binary(
        graph, IR_SHL, graph_resize(graph, x, type, false),
        graph_const(graph, type, (IrBits)-ir_sign_extend(IR_I8, all.counts[0]->bits)));
}

Node *graph_bundle_spread(Graph *graph, IrValue *const *values, unsigned count)
{
    bool are_constants = true;
    for (unsigned i = 0; i < count; i++)
        are_constants &= values[i]->op == IR_CONST;
    /* Masks do not shuffle. */
    if (count < LEAST_REPEATS || are_constants || values[0]->type == IR_I1 || graph->plan->is_fixed)
        return NULL;
    unsigned *places = ARENA_ARRAY(graph->survey->arena, unsigned, count);
    Node *node = bundle_repeats(graph, values, count, places);
    return node ? node : bundle_fields(graph, values, count, places);
}

/* The elements of the source that a chunk wants, and the lane of each one's first part. */
typedef struct {
    int elements[MAX_LANES];
    unsigned count;
} Wanted;

static int lane_for(Wanted *wanted, int element)
{
    unsigned at = 0;
    while (at < wanted->count && wanted->elements[at] != element)
        at++;
    wanted->elements[at] = element;
    wanted->count += at == wanted->count;
    return (int)at;
}

IrValue *widen_spread(Chunk *chunk, const Node *node)
{
    IrBuilder *b = chunk->b;
    unsigned period = node->source_count, parts = ir_size(node->source->type) / ir_size(node->type);
    Wanted wanted = {0};
    int picks[MAX_LANES];
    /* A source that fits a register is computed whole, so that all the chunks can share it. */
    bool is_whole = !(node->traits & NODE_VARIES) &&
                    period * ir_bits(node->source->type) <= chunk->graph->plan->width &&
                    period <= MAX_LANES;
    for (unsigned i = 0; is_whole && i < period; i++)
        lane_for(&wanted, (int)i);
    for (unsigned i = 0; i < chunk->lanes; i++) {
        unsigned element = (unsigned)chunk->elements[i];
        unsigned place = (unsigned)node->members[element % node->count]->bits;
        unsigned first = node->traits & NODE_VARIES ? element / chunk->period * period : 0;
        picks[i] = chunk->elements[i] < 0
                       ? -1
                       : lane_for(&wanted, (int)(first + place / parts)) * (int)parts +
                             (int)(place % parts);
    }
    if (!wanted.count)
        return ir_undef(b->function, ir_vector(node->type, chunk->lanes));
    /* Copies of a single one fill the vector, so that no part has to leave its block. */
    bool is_single = wanted.count == 1;
    for (unsigned i = parts; is_single && i < chunk->lanes; i++) {
        wanted.elements[i / parts] = wanted.elements[0];
        wanted.count = i / parts + 1;
        picks[i] += picks[i] < 0 ? 0 : (int)(i & -parts);
    }
    Chunk few = chunk_of(chunk, period, 0, power_of_two_above(wanted.count < 2 ? 2 : wanted.count));
    few.is_step = false;
    few.on = low_lanes(wanted.count);
    for (unsigned i = 0; i < few.lanes; i++)
        few.elements[i] = i < wanted.count ? wanted.elements[i] : -1;
    IrValue *x = widen(&few, node->source);
    x = ir_cast(b, IR_BITCAST, ir_vector(node->type, ir_lanes(x->type) * parts), x);
    if (chunk->lanes == 1)
        return ir_extract(b, x, (unsigned)picks[0]);
    picks_fill(node->type, picks, chunk->lanes);
    return ir_shuffle(b, x, NULL, chunk->lanes, picks);
}
