/* A constant table of up to 16 entries fits in a register, where one shuffle looks up every lane.
 */
#include "vectorize/lanes/widen.h"

#include "target/instruction.h"

#include <string.h>

enum { ENTRIES = 16 };

/* The lanes in which the target can look up values in `range`; IR_VOID if there are none. */
static IrType lanes_for(const Target *target, IrType type, Range range)
{
    if (ir_is_int(type) &&
        (range_fits(range, type, 8, true) || range_fits(range, type, 8, false)) &&
        instruction_find(target, ROLE_LOOKUP, IR_I8, IR_VOID, ENTRIES))
        return IR_I8;
    return ir_bits(type) <= 32 && type != IR_F16 && target->vector_bits >= 32 * ENTRIES &&
                   instruction_find(target, ROLE_PERMUTE, IR_I32, IR_VOID, 4 * ENTRIES)
               ? IR_I32
               : IR_VOID;
}

/* The entries from `start` on, zero past the end of the global, and their range. */
static Range read_entries(Address start, IrType type, uint64_t *entries)
{
    const IrGlobal *global = start.origin->base->global;
    Range range = {0};
    for (unsigned i = 0; i < ENTRIES; i++) {
        uint64_t at = (uint64_t)start.offset + i * ir_size(type);
        entries[i] = 0;
        if (at + ir_size(type) <= global->size)
            memcpy(&entries[i], global->bytes + at, ir_size(type));
        IrSigned number = ir_sign_extend(type, entries[i]);
        entries[i] = (uint64_t)number;
        range = range_union(range, (Range){number, number}, type);
    }
    return range;
}

Node *graph_table(Graph *graph, IrValue *const *loads, unsigned count)
{
    const Survey *survey = graph->survey;
    IrType type = loads[0]->type;
    Address first = survey_address(survey, loads[0]);
    IrValue **indices = ARENA_ARRAY(survey->arena, IrValue *, count);
    for (unsigned i = 0; i < count; i++) {
        Address own = survey_address(survey, loads[i]);
        if (loads[i]->op != IR_LOAD || !is_small_table(own, type) ||
            own.origin->base != first.origin->base || own.offset != first.offset)
            return NULL;
        indices[i] = own.origin->terms[0].value;
        if (indices[i]->type != indices[0]->type)
            return NULL;
    }
    uint64_t entries[ENTRIES];
    Range range = read_entries(first, type, entries);
    IrType lanes = lanes_for(graph->plan->target, type, range);
    Node *picks = lanes ? graph_bundle(graph, indices, count) : NULL;
    if (!picks)
        return NULL;
    Node model = {.kind = NODE_TABLE, .type = lanes, .count = 1, .members = (IrValue **)loads};
    model.in[0] = graph_narrow(graph, graph_resize(graph, picks, lanes, false), lanes);
    model.table = ir_const_lanes(survey->function, ir_vector(lanes, ENTRIES), entries);
    Node *node = graph_node(graph, model);
    return ir_is_float(type) ? graph_unary(graph, IR_BITCAST, type, node)
                             : graph_resize(graph, node, type,
                                            !range_fits(range, type, 8, false) || lanes != IR_I8);
}

Range graph_range_of_bytes(const Graph *graph, const Node *load)
{
    enum { LARGEST_ARRAY = 1 << 15 };
    const IrValue *base = survey_address(graph->survey, load->members[0]).origin->base;
    bool is_known = is_constant_array(base) && base->global->size <= LARGEST_ARRAY;
    for (unsigned i = 0; is_known && i < load->count; i++)
        is_known = survey_address(graph->survey, load->members[i]).origin->base == base;
    if (!is_known)
        return load->range;
    /* A lane that is not loaded is zero. */
    Range as_signed = {0}, as_unsigned = {0};
    for (uint64_t i = 0; i < base->global->size; i++) {
        uint8_t byte = (uint8_t)base->global->bytes[i];
        as_unsigned.hi = byte > as_unsigned.hi ? byte : as_unsigned.hi;
        as_signed.hi = (int8_t)byte > as_signed.hi ? (int8_t)byte : as_signed.hi;
        as_signed.lo = (int8_t)byte < as_signed.lo ? (int8_t)byte : as_signed.lo;
    }
    return as_signed.hi - as_signed.lo < as_unsigned.hi ? as_signed : as_unsigned;
}

IrValue *widen_table(Chunk *chunk, const Node *node)
{
    IrBuilder *b = chunk->b;
    unsigned lanes = chunk->lanes < ENTRIES ? ENTRIES : chunk->lanes;
    uint64_t entries[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        entries[i] = node->table->lanes[i % ENTRIES];
    IrValue *picks = widen(chunk, node->in[0]);
    while (ir_lanes(picks->type) < lanes)
        picks = ir_is_vector(picks->type)
                    ? vector_pick(b, picks, NULL, 2 * ir_lanes(picks->type), 0, 1)
                    : ir_splat(b, picks, lanes);
    IrValue *found =
        ir_binary(b, IR_LOOKUP, ir_const_lanes(b->function, picks->type, entries), picks);
    if (chunk->lanes == 1)
        return ir_extract(b, found, 0);
    return lanes == chunk->lanes ? found : vector_pick(b, found, NULL, chunk->lanes, 0, 1);
}
