#include "opt/edit.h"

enum { SHORT_PHI = 16 };

IrBlocks edit_preorder(Arena *arena, const IrDominators *tree)
{
    uint32_t count = tree->order.count;
    IrBlocks order = {ARENA_ARRAY(arena, IrBlock *, count), count, count};
    VEC_FOR (block, &tree->order)
        order.items[tree->nodes[(*block)->id].first] = *block;
    return order;
}

IrValue *edit_body(const IrBlock *block)
{
    IrValue *value = block->first;
    while (value->op == IR_PHI)
        value = value->next;
    return value;
}

uint32_t edit_block_size(const IrBlock *block)
{
    uint32_t size = 0;
    for (const IrValue *value = edit_body(block); value; value = value->next)
        size++;
    return size;
}

uint32_t edit_uses_in(const IrValue *value, const IrBlock *block)
{
    uint32_t uses = 0;
    IR_FOR_VALUES (user, block)
        for (uint32_t i = 0; i < user->operand_count; i++)
            uses += user->operands[i] == value;
    return uses;
}

uint32_t edit_function_size(const IrFunction *function)
{
    uint32_t size = 0;
    IR_FOR_BLOCKS (block, function)
        size += edit_block_size(block);
    return size;
}

void edit_move(IrValue *value, IrValue *before)
{
    ir_remove(value);
    ir_insert(before->block, before, value);
}

bool edit_is_movable(const IrValue *value)
{
    return value->block && value->op != IR_CALL &&
           !(ir_traits(value) & (IR_TRAPS | IR_READS | IR_WRITES | IR_PINNED | IR_ENDS));
}

bool edit_is_opaque_call(const IrValue *value)
{
    return value->op == IR_CALL && ir_traits(value) != 0;
}

bool edit_has_opaque_call(const IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (edit_is_opaque_call(value))
                return true;
    return false;
}

IrValue *edit_reinterpret(IrBuilder *b, IrType type, IrValue *value)
{
    if (value->type == type)
        return value;
    if (value->type == IR_PTR)
        value = ir_cast(b, IR_PTRTOINT, IR_I64, value);
    if (type == IR_PTR)
        return ir_cast(b, IR_INTTOPTR, IR_PTR, ir_cast(b, IR_BITCAST, IR_I64, value));
    return ir_cast(b, IR_BITCAST, type, value);
}

IrValue *edit_bits_differ(IrBuilder *b, IrValue *x, IrValue *y)
{
    IrType bits = ir_int_type(ir_bits(x->type));
    x = edit_reinterpret(b, bits, x);
    return ir_compare(b, IR_NE, x, edit_reinterpret(b, bits, y));
}

IrValue *edit_emit_address(IrBuilder *b, Address address)
{
    IrValue *pointer = ir_resolve(address.origin->base);
    for (uint32_t i = 0; i < address.origin->term_count; i++) {
        AddressTerm term = address.origin->terms[i];
        IrValue *index = ir_resize(b, IR_I64, ir_resolve(term.value), term.is_signed);
        pointer = ir_binary(b, IR_PTRADD, pointer,
                            ir_binary_const(b, IR_MUL, index, (uint64_t)term.scale));
    }
    return ir_offset(b, pointer, address.offset);
}

bool edit_is_plain_access(const IrValue *value)
{
    return (value->op == IR_LOAD || value->op == IR_STORE) && !(value->flags & IR_VOLATILE);
}

IrValue *edit_access_guard(const IrValue *access)
{
    bool is_guarded = access->op == IR_LOAD_IF || access->op == IR_STORE_IF;
    return is_guarded ? access->operands[access->operand_count - 1] : NULL;
}

static bool implies(const IrValue *x, const IrValue *y, unsigned depth)
{
    if (x == y || depth == 0)
        return x == y;
    if (y->op == IR_AND && implies(x, y->operands[0], depth - 1) &&
        implies(x, y->operands[1], depth - 1))
        return true;
    return x->op == IR_AND &&
           (implies(x->operands[0], y, depth - 1) || implies(x->operands[1], y, depth - 1));
}

bool edit_implies(const IrValue *guard, const IrValue *other)
{
    enum { DEEPEST = 8 };
    return !other || (guard && implies(guard, other, DEEPEST));
}

IrType edit_accessed_type(const IrValue *access)
{
    return access->type == IR_VOID ? access->operands[1]->type : access->type;
}

bool edit_covers(Addresses *addresses, const IrValue *value, Address address, uint64_t size)
{
    if (!edit_is_plain_access(value) || address_access_size(value) < size)
        return false;
    Address own = address_of(addresses, value->operands[0]);
    return own.origin == address.origin && own.offset == address.offset;
}

bool edit_branches_to(const IrBlock *from, const IrBlock *to)
{
    for (uint32_t i = 0; i < from->last->block_count; i++)
        if (from->last->blocks[i] == to)
            return true;
    return false;
}

void edit_retarget(IrBlock *from, const IrBlock *old, IrBlock *target)
{
    for (uint32_t i = 0; i < from->last->block_count; i++)
        if (from->last->blocks[i] == old)
            from->last->blocks[i] = target;
}

void edit_jump(IrBlock *from, IrBlock *target)
{
    IrBuilder b = {from->function, from, NULL, from->last->loc};
    ir_remove(from->last);
    ir_br(&b, target);
}

IrBlock *edit_gather_edges(IrBlocks sources, IrBlock *target)
{
    IrBlock *last = VEC_LAST(&sources), *gather = ir_new_block(target->function, last);
    IrBuilder b = {target->function, gather, NULL, last->last->loc};
    ir_br(&b, target);
    PhiIndex index = {0};
    IR_FOR_PHIS (phi, target) {
        IrValue *merged = ir_phi(gather, phi->type, phi->loc);
        VEC_FOR (source, &sources)
            ir_phi_add(merged, edit_phi_take(&index, phi, *source), *source);
        ir_phi_add(phi, merged, gather);
    }
    VEC_FOR (source, &sources)
        edit_retarget(*source, target, gather);
    return gather;
}

static void note_position(PhiIndex *index, const IrValue *phi, uint32_t position)
{
    if (phi->block_count <= SHORT_PHI)
        return;
    const void *key[] = {phi, phi->blocks[position]};
    Arena *scratch = phi->block->function->module->scratch;
    *map_slot(scratch, &index->positions, key, sizeof key) = (void *)(uintptr_t)position;
}

uint32_t edit_phi_position(PhiIndex *index, const IrValue *phi, const IrBlock *from)
{
    const void *key[] = {phi, from};
    uint32_t position = (uint32_t)(uintptr_t)map_get(&index->positions, key, sizeof key);
    if (position < phi->block_count && phi->blocks[position] == from)
        return position;
    for (uint32_t i = 0; i < phi->block_count; i++) {
        note_position(index, phi, i);
        if (phi->blocks[i] == from)
            position = i;
    }
    return position;
}

IrValue *edit_phi_value(PhiIndex *index, const IrValue *phi, const IrBlock *from)
{
    return ir_resolve(phi->operands[edit_phi_position(index, phi, from)]);
}

void edit_phi_add(PhiIndex *index, IrValue *phi, IrValue *value, IrBlock *from)
{
    ir_phi_add(phi, value, from);
    note_position(index, phi, phi->block_count - 1);
}

IrValue *edit_phi_take(PhiIndex *index, IrValue *phi, const IrBlock *from)
{
    uint32_t position = edit_phi_position(index, phi, from);
    IrValue *value = ir_resolve(phi->operands[position]);
    phi->operands[position] = phi->operands[--phi->operand_count];
    phi->blocks[position] = phi->blocks[--phi->block_count];
    if (position < phi->block_count)
        note_position(index, phi, position);
    return value;
}

IrValue *edit_after_slots(IrFunction *function)
{
    IrValue *first = function->first->first;
    while (first->op == IR_ALLOCA)
        first = first->next;
    for (IrValue *value = first, *next; value; value = next) {
        next = value->next;
        if (value->op == IR_ALLOCA)
            edit_move(value, first);
    }
    return first;
}

static IrValue *from_parameters(IrBuilder *b, const IrClone *clone, const Loop *loop,
                                IrValue *value, unsigned depth)
{
    if (!value->block)
        return b ? ir_cloned(clone, value) : value;
    if (loop && value->op == IR_PHI && value->block == loop->header)
        return from_parameters(b, clone, loop, ir_phi_value(value, loop->preheader), depth);
    if (depth == 0 || !edit_is_movable(value) || ir_is_float(value->type))
        return NULL;
    IrValue *own = b ? ir_copy_value(b->function, value) : value;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *operand = from_parameters(b, clone, loop, value->operands[i], depth - 1);
        if (!operand)
            return NULL;
        if (b)
            own->operands[i] = operand;
    }
    if (b) {
        own->flags &= ~(unsigned)IR_NSW;
        ir_insert(b->block, b->before, own);
    }
    return own;
}

IrValue *edit_from_parameters(IrBuilder *b, const IrClone *clone, const Loop *loop, IrValue *value)
{
    enum { DEEPEST = 6 };
    return from_parameters(b, clone, loop, value, DEEPEST);
}

IrValue *edit_without(const IrValue *value, IrOp op, IrBits constant)
{
    return value && value->op == op && ir_is_const(value->operands[1], constant)
               ? value->operands[0]
               : NULL;
}

const IrValue *edit_without_resize(const IrValue *value)
{
    return value->op == IR_ZEXT || value->op == IR_TRUNC ? value->operands[0] : value;
}
