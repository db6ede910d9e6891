#include "vectorize/loop/cell.h"

#include "opt/edit.h"
#include "vectorize/lanes/widen.h"

bool cell_note(Cell *cell, IrValue *access)
{
    if (cell->accesses++ == 0) {
        cell->pointer = access->operands[0];
        cell->type = accessed_type(access);
    }
    cell->stores += is_store(access);
    cell->store = is_store(access) ? access : cell->store;
    cell->always_written |= access->op == IR_STORE;
    cell->always_used |= edit_is_plain_access(access);
    return cell->type == accessed_type(access);
}

IrValue *cell_loaded(IrBuilder *b, IrValue *now, IrValue *condition)
{
    return condition ? ir_select(b, condition, now, ir_const(b->function, now->type, 0)) : now;
}

IrValue *cell_after_store(IrBuilder *b, IrValue *now, IrValue *stored, IrValue *condition)
{
    return condition ? ir_select(b, condition, stored, now) : stored;
}

void cell_write_back(IrBuilder *b, IrValue *pointer, IrValue *last, IrValue *first)
{
    IrType bits = ir_int_type(ir_bits(last->type));
    IrValue *old = first ? edit_reinterpret(b, bits, first) : NULL;
    vector_store(b, pointer, last,
                 old ? ir_compare(b, IR_NE, edit_reinterpret(b, bits, last), old) : NULL);
}

static void take_access(IrValue *access, IrValue *slot, IrValue *first)
{
    IrBuilder b = ir_builder_before(access);
    IrValue *now = slot ? ir_load(&b, first->type, slot) : first;
    IrValue *condition =
        edit_is_plain_access(access) ? NULL : access->operands[access->operand_count - 1];
    if (is_store(access)) {
        ir_store(&b, slot, cell_after_store(&b, now, access->operands[1], condition));
        ir_remove(access);
    } else {
        ir_replace(access, cell_loaded(&b, now, condition));
    }
}

void cell_keep(const Cell *cell, const Loop *loop, IrBuilder *before, IrBuilder *after,
               IrValues *slots)
{
    IrValue *first = cell->start ? cell->start : ir_load(before, cell->type, cell->pointer);
    IrValue *slot =
        cell->stores ? ir_alloca(before, ir_size(cell->type), ir_size(cell->type)) : NULL;
    if (slot)
        ir_store(before, slot, first);
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block)
            if ((is_load(value) || is_store(value)) && value->operands[0] == cell->pointer &&
                value != first)
                take_access(value, slot, first);
    if (!slot)
        return;
    cell_write_back(after, cell->pointer, ir_load(after, cell->type, slot),
                    cell->always_written ? NULL : first);
    VEC_PUSH(before->function->module->scratch, slots, slot);
}
