/* `words[i / N] >> i % N & 1` is bit i of the array, so a run of its bytes is a mask as it is. The
 * count may start anywhere, and a byte's bits may be numbered from its top. */
#include "vectorize/lanes/widen.h"

#include "opt/edit.h"

/* A bit that is picked from a word. */
typedef struct {
    IrValue *word;
    const IrValue *place;
    bool from_top; /* of a byte */
} Bit;

static const IrValue *without_resizes(const IrValue *value)
{
    while (value->op == IR_ZEXT || value->op == IR_SEXT ||
           (value->op == IR_TRUNC && value->type != IR_I1))
        value = value->operands[0];
    return value;
}

static bool is_from_zero(const Graph *graph, const IrValue *value)
{
    return value->op == IR_PHI && ir_is_const(ir_phi_value(value, graph_loop(graph)->preheader), 0);
}

/* `value` without its extensions if, read as signed or not, it grows by 1 in each iteration. */
static IrValue *rising_number(const Graph *graph, IrValue *value, bool is_signed)
{
    const Inductions *inductions = graph->recurrences->inductions;
    const Counter *counter = &inductions->counter;
    Step step;
    if (value->op == IR_SEXT || value->op == IR_ZEXT)
        return rising_number(graph, value->operands[0], value->op == IR_SEXT);
    if (value->op == IR_ADD) {
        unsigned side = graph_varies(graph, value->operands[1]);
        bool rises = !graph_varies(graph, value->operands[!side]) &&
                     (value->type == IR_I64 || (is_signed && value->flags & IR_NSW)) &&
                     rising_number(graph, value->operands[side], true);
        return rises ? value : NULL;
    }
    if (value->op != IR_PHI || value->block != inductions->loop->header ||
        !induction_known(inductions, value, &step) || !step_is(step, 1))
        return NULL;
    const IrValue *next = ir_phi_value(value, inductions->loop->latch);
    bool from_zero = is_from_zero(graph, value);
    bool rises =
        value->type == IR_I64 || (next->flags & IR_NSW && (is_signed || from_zero)) ||
        (!is_signed && counter->value == next && (from_zero || counter->predicate == IR_LT));
    return rises ? value : NULL;
}

/* The rising number of which `value` is the quotient, rounded down; else NULL. */
static IrValue *dividend(const Graph *graph, const IrValue *value, unsigned by)
{
    bool divides = value->op == IR_SDIV || value->op == IR_UDIV;
    if ((!divides && value->op != IR_ASHR && value->op != IR_LSHR) ||
        !ir_is_const(value->operands[1], divides ? by : (unsigned)__builtin_ctz(by)))
        return NULL;
    IrValue *number =
        rising_number(graph, value->operands[0], value->op == IR_SDIV || value->op == IR_ASHR);
    return number && (value->op != IR_SDIV || is_from_zero(graph, number)) ? number : NULL;
}

static bool is_remainder(const Graph *graph, const IrValue *value, IrValue *number, unsigned by)
{
    const IrValue *of = edit_without(value, IR_AND, by - 1);
    of = of ? of : edit_without(value, IR_UREM, by);
    if (!of && is_from_zero(graph, number) && edit_without(value, IR_SREM, by))
        return rising_number(graph, value->operands[0], true) == number;
    /* Not even a byte loses the bits of a remainder. */
    while (of && of != number && of != without_resizes(of))
        of = of->operands[0];
    return of == number;
}

/* The node for the bit, if that is the next of its array in each iteration; else NULL. */
static Node *node_of_bit(Graph *graph, Bit bit)
{
    IrValue *load =
        bit.word->op == IR_ZEXT || bit.word->op == IR_SEXT ? bit.word->operands[0] : bit.word;
    unsigned bits = ir_bits(load->type);
    if (load->op != IR_LOAD || !is_load(load) || bits > 64)
        return NULL;
    const IrValue *place = without_resizes(bit.place), *flipped = edit_without(place, IR_XOR, 7);
    if (place->op == IR_SUB && ir_is_const(place->operands[0], 7))
        flipped = place->operands[1];
    if (bits != 8 && (flipped || bit.from_top))
        return NULL;
    const AddressOrigin *origin = survey_address(graph->survey, load).origin;
    IrValue *number = NULL;
    for (uint32_t i = 0; i < origin->term_count; i++) {
        const AddressTerm *term = &origin->terms[i];
        if (graph_varies(graph, term->value) &&
            (number || term->scale != bits / 8 || !(number = dividend(graph, term->value, bits))))
            return NULL;
    }
    if (!number || graph_varies(graph, origin->base) ||
        !is_remainder(graph, flipped ? without_resizes(flipped) : place, number, bits))
        return NULL;
    return graph_node(graph, (Node){.kind = NODE_BITMAP,
                                    .type = IR_I1,
                                    .predicate = bit.from_top != (flipped != NULL),
                                    .count = 1,
                                    .members = &load,
                                    .table = is_from_zero(graph, number) ? NULL : number});
}

/* `word >> place & 1` */
static Bit shifted_down(const IrValue *value)
{
    if (value->op == IR_TRUNC ? value->type != IR_I1 : tree_mask_bits(value) != 1)
        return (Bit){0};
    const IrValue *shift = without_resizes(value->operands[0]);
    return shift->op == IR_LSHR || shift->op == IR_ASHR
               ? (Bit){shift->operands[0], shift->operands[1], false}
               : (Bit){0};
}

/* `(word & 1 << place) != 0`, or with `128 >> place` */
static Bit tested_in_place(const IrValue *value)
{
    if (value->operands[0]->op != IR_AND || !ir_is_const(value->operands[1], 0) ||
        (value->predicate != IR_EQ && value->predicate != IR_NE))
        return (Bit){0};
    IrValue *const *both = value->operands[0]->operands;
    for (unsigned side = 0; side < 2; side++) {
        const IrValue *mask = both[side];
        bool from_top = mask->op == IR_LSHR || (mask->op == IR_ASHR && mask->type != IR_I8);
        if ((from_top || mask->op == IR_SHL) && ir_is_const(mask->operands[0], from_top ? 128 : 1))
            return (Bit){both[!side], mask->operands[1], from_top};
    }
    return (Bit){0};
}

Node *graph_bitmap(Graph *graph, const IrValue *value)
{
    Bit bit = value->op == IR_ICMP ? tested_in_place(value) : shifted_down(value);
    Node *node = bit.word ? node_of_bit(graph, bit) : NULL;
    if (!node)
        return NULL;
    return value->predicate == IR_EQ ? graph_not(graph, node)
                                     : graph_resize(graph, node, value->type, false);
}

/* The first `count` of 16 bytes, as two words. */
static void load_some_bytes(Chunk *chunk, IrValue *at, IrValue *count, IrValue *words[2])
{
    IrBuilder *b = chunk->b;
    Chunk bytes = chunk_of(chunk, 1, 0, 16);
    bytes.to = count;
    IrValue *block =
        ir_emit(b, IR_LOAD_IF, ir_vector(IR_I8, 16), 2, (IrValue *[]){at, chunk_mask(&bytes)});
    block = ir_cast(b, IR_BITCAST, ir_vector(IR_I64, 2), block);
    for (unsigned i = 0; i < 2; i++)
        words[i] = ir_extract(b, block, i);
}

/* Reverses the bits within each byte. */
static IrValue *mirror_bytes(IrBuilder *b, IrValue *word)
{
    static const uint64_t lower[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};
    for (unsigned i = 0; i < COUNT_OF(lower); i++) {
        IrValue *up =
            ir_binary_const(b, IR_SHL, ir_binary_const(b, IR_AND, word, lower[i]), 1U << i);
        IrValue *down = ir_binary_const(b, IR_LSHR, word, 1U << i);
        word = ir_binary(b, IR_OR, up, ir_binary_const(b, IR_AND, down, lower[i]));
    }
    return word;
}

/* Each lane tests its own bit of a short word, whose bytes are numbered from their tops. */
static IrValue *test_from_top(IrBuilder *b, IrValue *word, unsigned lanes)
{
    uint64_t own[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        own[i] = (uint64_t)1 << (i ^ 7);
    IrValue *all = ir_splat(b, ir_resize(b, IR_I32, word, false), lanes);
    return ir_compare(b, IR_NE,
                      ir_binary(b, IR_AND, all, ir_const_lanes(b->function, all->type, own)),
                      ir_const(b->function, all->type, 0));
}

/* The number of the chunk's iteration's bit, from the start of the first word. */
static IrValue *bit_number(Chunk *chunk, const Node *node)
{
    if (!node->table)
        return chunk->iteration;
    IrBuilder *early = chunk->origin->b;
    IrValue *first = ir_resize(early, IR_I64, frame_value(chunk->origin, node->table), false);
    first = ir_binary_const(early, IR_AND, first, ir_bits(node->members[0]->type) - 1);
    return ir_binary(chunk->b, IR_ADD, chunk->iteration, first);
}

/* Steps that are taken in turn from bit 0 begin with a byte; others may begin within one. */
IrValue *widen_bitmap(Chunk *chunk, const Node *node)
{
    IrBuilder *b = chunk->b;
    unsigned lanes = chunk->lanes;
    IrValue *first = frame_value(chunk->origin, node->members[0]->operands[0]);
    IrValue *number = bit_number(chunk, node);
    IrValue *at = ir_binary(b, IR_PTRADD, first, ir_binary_const(b, IR_LSHR, number, 3));
    IrValue *skipped =
                chunk->carried && !node->table ? NULL : ir_binary_const(b, IR_AND, number, 7),
            *words[2];
    at = ir_offset(b, at, chunk->elements[0] / 8);
    bool is_partial = chunk->to && (lanes > 8 || skipped);
    IrValue *end = is_partial ? chunk->to : ir_const(b->function, IR_I64, lanes);
    end = skipped ? ir_binary(b, IR_ADD, skipped, end) : end;
    IrValue *bytes = ir_binary_const(b, IR_LSHR, ir_binary_const(b, IR_ADD, end, 7), 3);
    if (is_partial) {
        load_some_bytes(chunk, at, bytes, words);
    } else {
        words[0] = ir_load(b, ir_int_type(lanes), at);
        words[1] = skipped ? ir_load(b, IR_I8, ir_offset(b, ir_binary(b, IR_PTRADD, at, bytes), -1))
                           : NULL;
    }
    if (node->predicate && !skipped && lanes <= 16)
        return test_from_top(b, words[0], lanes);
    for (unsigned i = 0; node->predicate && i < (skipped ? 2U : 1U); i++)
        words[i] = mirror_bytes(b, words[i]);
    IrValue *bits = words[0];
    if (skipped) {
        IrType wide = lanes < 64 ? IR_I64 : IR_I128;
        IrValue *next = ir_binary_const(b, IR_SHL, ir_resize(b, wide, words[1], false), lanes);
        bits = ir_resize(b, wide, bits, false);
        bits = is_partial && lanes < 64 ? bits : ir_binary(b, IR_OR, bits, next);
        bits = ir_binary(b, IR_LSHR, bits, ir_resize(b, wide, skipped, false));
    }
    return ir_cast(b, IR_BITCAST, ir_vector(IR_I1, lanes),
                   ir_resize(b, ir_int_type(lanes), bits, false));
}
