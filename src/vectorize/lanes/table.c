/* A shuffle looks up every lane in as many entries as a register holds. A longer table takes one
 * for each such group, and the upper bits of the index select among their results. */
#include "vectorize/lanes/table.h"

#include "opt/edit.h"
#include "target/instruction.h"
#include "vectorize/lanes/widen.h"

#include <string.h>

enum { WIDEST_REGISTER = 64 };

static uint64_t variable_size(const IrValue *base)
{
    return base->op == IR_ALLOCA                              ? base->slot.size
           : base->op == IR_GLOBAL && !base->global->external ? base->global->size
                                                              : 0;
}

Table table_of(Address address, IrType type)
{
    const AddressOrigin *origin = address.origin;
    IrSigned size = ir_size(type), bytes = variable_size(origin->base);
    if (origin->term_count != 1 || origin->terms->scale != size || ir_is_vector(type) ||
        ir_bits(type) > 64 || type == IR_PTR || type == IR_F16)
        return (Table){0};
    const AddressTerm *index = origin->terms;
    Range range = range_as(range_of(index->value), index->value->type, index->is_signed);
    if (bytes) {
        /* Sizes are powers of two, so these round inwards. */
        IrSigned first = -((address.offset & -size) / size);
        IrSigned last = ((bytes - address.offset) & -size) / size - 1;
        range = (Range){range.lo > first ? range.lo : first, range.hi < last ? range.hi : last};
    }
    if (range.hi <= range.lo || range.hi - range.lo >= MOST_ENTRIES || range.lo > INT32_MAX ||
        range.lo < INT32_MIN)
        return (Table){0};
    return (Table){origin->base,
                   index,
                   (int64_t)range.lo,
                   (int64_t)((uint64_t)address.offset + (uint64_t)(range.lo * size)),
                   (unsigned)(range.hi - range.lo + 1),
                   bytes != 0};
}

Table table_of_load(Addresses *addresses, const IrValue *load)
{
    const IrValue *pointer = load->operands[0];
    Address address = address_of(addresses, load->operands[0]);
    if (address.origin->term_count < 2 || pointer->op != IR_PTRADD)
        return table_of(address, load->type);
    /* An index that is a sum has been taken apart. */
    unsigned size = ir_size(load->type);
    AddressTerm index = {pointer->operands[1], size, true};
    index.value = size > 1 ? edit_without(index.value, IR_MUL, size) : index.value;
    address = address_of(addresses, pointer->operands[0]);
    if (!index.value || address.origin->term_count)
        return (Table){0};
    AddressOrigin whole = {.base = address.origin->base, .term_count = 1};
    whole.terms = arena_copy(load->block->function->module->scratch, &index, sizeof index);
    return table_of((Address){&whole, address.offset}, load->type);
}

unsigned table_padded_entries(const Table *table, IrType type)
{
    unsigned group = LANE_BLOCK / ir_size(type);
    while (group < table->entries && group * ir_size(type) < WIDEST_REGISTER)
        group *= 2;
    return (table->entries + group - 1) / group * group;
}

static bool is_constant(const Table *table)
{
    return table->is_whole && is_constant_array(table->base);
}

/* Sign-extended; 0 past the end. */
static IrSigned constant_entry(const Table *table, IrType type, unsigned number)
{
    uint64_t bits = 0;
    if (number < table->entries)
        memcpy(&bits, table->base->global->bytes + table->offset + number * ir_size(type),
               ir_size(type));
    return ir_sign_extend(type, bits);
}

Range table_range(const Table *table, IrType type)
{
    Range range = {0};
    for (unsigned i = 0; ir_is_int(type) && is_constant(table) && i < table->entries; i++) {
        IrSigned number = constant_entry(table, type, i);
        range = range_union(range, (Range){number, number}, type);
    }
    return range;
}

/* The element that is shuffled: 64-bit entries go as pairs. */
static IrType shuffled_type(IrType lanes)
{
    return lanes == IR_I64 ? IR_I32 : lanes;
}

static bool can_permute(const Target *target, IrType lanes, unsigned bytes)
{
    return instruction_find(target, ROLE_PERMUTE, shuffled_type(lanes), IR_VOID, bytes) != NULL;
}

/* A group costs two instructions, and a lane that is loaded by itself at least as many. */
static bool suits(const Target *target, const Table *table, IrType lanes)
{
    unsigned bytes = target->vector_bits / 8, each = bytes / ir_size(lanes), group = 0;
    if (can_permute(target, lanes, bytes))
        group = each;
    else if (lanes == IR_I8 && instruction_find(target, ROLE_LOOKUP, IR_I8, IR_VOID, LANE_BLOCK))
        group = LANE_BLOCK;
    return table->entries <= group * each / 2;
}

/* The lanes that the entries are looked up in, or IR_VOID. Constants may take other lanes than
 * their own. */
static IrType lanes_for(const Target *target, const Table *table, IrType type, Range range)
{
    for (IrType lanes = IR_I8; lanes <= IR_I64; lanes++) {
        bool holds = ir_is_int(type) && is_constant(table) &&
                     (range_fits(range, type, ir_bits(lanes), true) ||
                      range_fits(range, type, ir_bits(lanes), false));
        if ((holds || ir_bits(lanes) == ir_bits(type)) && suits(target, table, lanes))
            return lanes;
    }
    return IR_VOID;
}

bool table_is_ready(const Table *table, IrType type)
{
    return is_constant(table) ||
           (table->is_whole && table->base->op == IR_ALLOCA &&
            table->offset + table_padded_entries(table, type) * ir_size(type) <=
                (int64_t)table->base->slot.size);
}

static Node *bundle_indices(Graph *graph, const Table *table, IrValue *const *loads, unsigned count)
{
    IrValue **indices = ARENA_ARRAY(graph->survey->arena, IrValue *, count);
    for (unsigned i = 0; i < count; i++) {
        Table own = table_of_load(graph->survey->addresses, loads[i]);
        if (loads[i]->op != loads[0]->op || own.entries != table->entries ||
            own.base != table->base || own.offset != table->offset || own.lowest != table->lowest ||
            own.index->value->type != table->index->value->type ||
            own.index->is_signed != table->index->is_signed)
            return NULL;
        indices[i] = own.index->value;
    }
    return graph_bundle(graph, indices, count);
}

static Node *under_guards(Graph *graph, Node *node, IrValue *const *loads, unsigned count)
{
    IrValue **guards = ARENA_ARRAY(graph->survey->arena, IrValue *, count);
    for (unsigned i = 0; i < count; i++)
        guards[i] = loads[i]->operands[1];
    Node *guard = graph_bundle(graph, guards, count);
    return guard ? graph_select(graph, guard, node, graph_const(graph, node->type, 0)) : NULL;
}

Node *graph_table(Graph *graph, IrValue *const *loads, unsigned count)
{
    IrType type = loads[0]->type;
    Table table = table_of_load(graph->survey->addresses, loads[0]);
    /* A loop's stores are checked against this load as against any other. */
    if (!table.entries || !table_is_ready(&table, type) ||
        !(is_constant(&table) || graph_varies(graph, loads[0])))
        return NULL;
    Step step;
    /* One that is walked through is better loaded. */
    if (graph_varies(graph, loads[0]) &&
        induction_step(graph->recurrences->inductions, loads[0]->operands[0], &step))
        return NULL;
    Range range = table_range(&table, type);
    IrType lanes = lanes_for(graph->plan->target, &table, type, range);
    Node *picks = lanes ? bundle_indices(graph, &table, loads, count) : NULL;
    if (!picks)
        return NULL;
    picks = graph_binary(graph, IR_SUB, graph_resize(graph, picks, lanes, table.index->is_signed),
                         graph_const(graph, lanes, (IrBits)table.lowest));
    Node model = {.kind = NODE_TABLE, .type = lanes, .count = 1, .members = (IrValue **)loads};
    model.in[0] = graph_narrow(graph, picks, lanes);
    Node *node = graph_node(graph, model);
    node = ir_is_float(type)
               ? graph_unary(graph, IR_BITCAST, type, node)
               : graph_resize(graph, node, type, !range_fits(range, type, ir_bits(lanes), false));
    return loads[0]->op == IR_LOAD ? node : under_guards(graph, node, loads, count);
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

typedef struct {
    Chunk *chunk;
    Table table;
    IrType entry;   /* as it is in memory */
    IrType vector;  /* of one register */
    unsigned group; /* entries that one shuffle picks among */
    bool permutes;  /* across the register, and not only within its blocks */
} Lookup;

/* The group that begins at entry `first`, as often as a register holds it. */
static IrValue *load_group(const Lookup *l, unsigned first)
{
    unsigned lanes = ir_lanes(l->vector);
    if (is_constant(&l->table)) {
        uint64_t entries[MAX_LANES];
        for (unsigned i = 0; i < lanes; i++)
            entries[i] = (uint64_t)constant_entry(&l->table, l->entry, first + i % l->group) &
                         (uint64_t)ir_ones(ir_element(l->vector));
        return ir_const_lanes(l->chunk->b->function, l->vector, entries);
    }
    IrBuilder *b = l->chunk->origin->b;
    IrValue *at = ir_offset(b, l->table.base, l->table.offset + first * ir_size(l->entry));
    unsigned count = table_padded_entries(&l->table, l->entry);
    count = count < l->group ? count : l->group;
    IrValue *group = ir_load(b, ir_vector(ir_element(l->vector), count), at);
    int picks[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = (int)(i % count);
    return count == lanes ? group : ir_shuffle(b, group, NULL, lanes, picks);
}

/* Among the `count` entries from `first` on, a power of two. */
static IrValue *look_among(const Lookup *l, IrValue *index, IrValue *picks, unsigned first,
                           unsigned count)
{
    IrBuilder *b = l->chunk->b;
    if (count <= l->group) {
        IrValue *group = ir_cast(b, IR_BITCAST, picks->type, load_group(l, first));
        IrOp op = l->permutes ? IR_PERMUTE : IR_LOOKUP;
        return ir_cast(b, IR_BITCAST, l->vector, ir_binary(b, op, group, picks));
    }
    IrValue *lower = look_among(l, index, picks, first, count / 2);
    if (first + count / 2 >= l->table.entries)
        return lower;
    IrValue *upper = look_among(l, index, picks, first + count / 2, count / 2);
    IrValue *zero = ir_const(b->function, l->vector, 0);
    IrValue *is_upper =
        l->chunk->graph->plan->target->mask_registers
            ? ir_compare(b, IR_NE, ir_binary_const(b, IR_AND, index, count / 2), zero)
            : ir_compare(b, IR_EQ, ir_binary_const(b, IR_AND, index, count / 2),
                         ir_const(b->function, l->vector, count / 2));
    return ir_select(b, is_upper, upper, lower);
}

static IrValue *look_up(const Lookup *l, IrValue *index)
{
    IrBuilder *b = l->chunk->b;
    unsigned lanes = ir_lanes(index->type), wanted = ir_lanes(l->vector);
    if (lanes > wanted) {
        IrValue *lower = look_up(l, vector_half(b, index, 0));
        return vector_join(b, (IrValue *[]){lower, look_up(l, vector_half(b, index, 1))}, 2);
    }
    if (lanes < wanted) {
        IrValue *found = look_up(l, lanes == 1 ? ir_splat(b, index, wanted)
                                               : vector_pick(b, index, NULL, 2 * lanes, 0, 1));
        return lanes == 1 ? ir_extract(b, found, 0) : vector_pick(b, found, NULL, lanes, 0, 1);
    }
    IrValue *picks = index;
    if (!l->permutes && l->table.entries > l->group)
        picks = ir_binary_const(b, IR_AND, index, LANE_BLOCK - 1);
    if (ir_element(l->vector) == IR_I64) {
        IrValue *even = ir_binary_const(b, IR_SHL, index, 1);
        IrValue *odd = ir_binary_const(b, IR_SHL, ir_binary_const(b, IR_OR, even, 1), 32);
        picks =
            ir_cast(b, IR_BITCAST, ir_vector(IR_I32, 2 * lanes), ir_binary(b, IR_OR, even, odd));
    }
    return look_among(l, index, picks, 0, power_of_two_above(l->table.entries));
}

IrValue *widen_table(Chunk *chunk, const Node *node)
{
    const Target *target = chunk->graph->plan->target;
    const IrValue *load = node->members[0];
    Lookup l = {.chunk = chunk, table_of_load(chunk->graph->survey->addresses, load), load->type};
    unsigned size = ir_size(node->type), widest = target->vector_bits / 8, bytes = LANE_BLOCK;
    l.permutes = (node->type != IR_I8 || l.table.entries > LANE_BLOCK) &&
                 can_permute(target, node->type, widest);
    while (bytes < widest && (bytes < chunk->lanes * size ||
                              (l.permutes && (bytes < l.table.entries * size ||
                                              !can_permute(target, node->type, bytes)))))
        bytes *= 2;
    l.vector = ir_vector(node->type, bytes / size);
    l.group = l.permutes ? bytes / size : LANE_BLOCK;
    return look_up(&l, widen(chunk, node->in[0]));
}
