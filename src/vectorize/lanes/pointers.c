/* The addresses of a pack's rows. Each is worked out where it is needed, so that few are live at
 * once, and from that of an earlier row if the two differ by a multiple of one pitch:
 *
 *     p + sext(3 * pitch)    ->    q = p + 2 * sext(pitch), q + sext(pitch)
 *
 * The address analysis has shown the two to be equal. An access adds 1, 2, 4 or 8 times an index
 * for nothing, so only every few rows take an instruction. */
#include "opt/edit.h"
#include "vectorize/lanes/widen.h"

enum { LONGEST_ADDRESS = 16, LATEST_ROWS = 32, LARGEST_SCALE = 8 };

struct RowPointer {
    RowPointer *earlier;
    Address address;
    IrValue *pointer;
    bool is_held; /* it is in a register, and not just a part of an access */
};

static IrValue *recomputed(Graph *graph, IrBuilder *b, IrValue *value, unsigned depth)
{
    IrOp op = value->op;
    if (depth == 0 || value->block != graph->place->block ||
        (op != IR_PTRADD && op != IR_ADD && op != IR_MUL && op != IR_SEXT) ||
        survey_facts(graph->survey, value)->loads[0])
        return value;
    IrValue *copy = map_get(&graph->addresses, &value->id, sizeof value->id);
    if (copy)
        return copy;
    copy = ir_copy_value(b->function, value);
    for (uint32_t i = 0; i < copy->operand_count; i++)
        copy->operands[i] = recomputed(graph, b, copy->operands[i], depth - 1);
    ir_insert(b->block, b->before, copy);
    return *map_slot(graph->survey->arena, &graph->addresses, &value->id, sizeof value->id) = copy;
}

/* Less is better. Among other steps the shortest is most likely to be needed again. */
static uint64_t cost_of_step(const RowPointer *from, int64_t scale)
{
    if (scale > 0 && scale <= LARGEST_SCALE && !(scale & (scale - 1)))
        return from->is_held ? 0 : (uint64_t)scale;
    return LARGEST_SCALE + (scale < 0 ? -(uint64_t)scale : (uint64_t)scale);
}

static RowPointer *add_row(Graph *graph, IrBuilder *b, const IrValue *access, Address address)
{
    RowPointer *own = ARENA_NEW(graph->survey->arena, RowPointer), *best = NULL;
    AddressTerm step = {0}, best_step = {0};
    unsigned budget = LATEST_ROWS;
    for (RowPointer *row = graph->rows; row && budget--; row = row->earlier)
        if (address_differs_by_term(row->address.origin, address.origin, &step) &&
            (!best || cost_of_step(row, step.scale) < cost_of_step(best, best_step.scale))) {
            best = row;
            best_step = step;
        }
    *own = (RowPointer){graph->rows, address, .is_held = !best};
    if (!best) {
        /* The index of an access that is not made may have overflowed. */
        own->pointer = edit_access_guard(access)
                           ? edit_emit_address(b, address)
                           : recomputed(graph, b, access->operands[0], LONGEST_ADDRESS);
        return graph->rows = own;
    }
    IrValue *index = ir_resize(b, IR_I64, best_step.value, best_step.is_signed);
    uint64_t scale = (uint64_t)best_step.scale;
    if (scale != 1)
        index = scale & (scale - 1)
                    ? ir_binary_const(b, IR_MUL, index, scale)
                    : ir_binary_const(b, IR_SHL, index, (IrBits)__builtin_ctzll(scale));
    best->is_held = true;
    own->pointer = ir_binary(b, IR_PTRADD, best->pointer, index);
    own->address.offset = best->address.offset;
    return graph->rows = own;
}

IrValue *pack_pointer(Graph *graph, IrBuilder *b, const IrValue *access, int64_t bytes)
{
    Arena *arena = graph->survey->arena;
    Address address = survey_address(graph->survey, access);
    int64_t key[] = {address.origin->id, address.offset + bytes};
    IrValue *pointer = map_get(&graph->addresses, key, sizeof key);
    if (pointer)
        return pointer;
    const RowPointer *row = map_get(&graph->addresses, key, sizeof *key);
    if (!row) {
        RowPointer *added = add_row(graph, b, access, address);
        row = *map_slot(arena, &graph->addresses, key, sizeof *key) = added;
    }
    pointer = ir_offset(b, row->pointer, key[1] - row->address.offset);
    return *map_slot(arena, &graph->addresses, key, sizeof key) = pointer;
}
