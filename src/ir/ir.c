#include "ir/ir.h"

#include <string.h>

IrModule *ir_new_module(Arena *arena, Arena *scratch)
{
    IrModule *module = ARENA_NEW(arena, IrModule);
    module->arena = arena;
    module->scratch = scratch;
    return module;
}

IrGlobal *ir_new_global(IrModule *module, const char *name)
{
    IrGlobal *global = ARENA_NEW(module->arena, IrGlobal);
    global->name = name;
    global->align = 1;
    VEC_PUSH(module->arena, &module->globals, global);
    return global;
}

uint8_t *ir_new_data(IrModule *module, uint64_t size, Loc loc)
{
    enum { MAX_DATA_MIB = 256 };
    module->data_bytes += size;
    if (module->data_bytes > (uint64_t)MAX_DATA_MIB << 20)
        diag_fail(module->arena->diag, loc, "too much initialised data: the limit is %d MiB",
                  MAX_DATA_MIB);
    return ARENA_ARRAY(module->arena, uint8_t, size);
}

IrFunction *ir_new_function(IrModule *module, const char *name, IrSignature signature)
{
    IrFunction *function = ARENA_NEW(module->arena, IrFunction);
    function->module = module;
    function->arena = module->arena;
    function->name = name;
    function->signature = signature;
    function->params = ARENA_ARRAY(module->arena, IrValue *, signature.params.count);
    for (uint32_t i = 0; i < signature.params.count; i++) {
        function->params[i] = ir_new_value(function, IR_PARAM, signature.params.items[i].type, 0);
        function->params[i]->index = i;
    }
    VEC_PUSH(module->arena, &module->functions, function);
    return function;
}

IrFunction *ir_find_function(const IrModule *module, const char *name)
{
    VEC_FOR (function, &module->functions)
        if (strcmp((*function)->name, name) == 0)
            return *function;
    return NULL;
}

IrGlobal *ir_find_global(const IrModule *module, const char *name)
{
    VEC_FOR (global, &module->globals)
        if (strcmp((*global)->name, name) == 0)
            return *global;
    return NULL;
}

IrBlock *ir_new_block(IrFunction *function, IrBlock *after)
{
    IrBlock *block = ARENA_NEW(function->arena, IrBlock);
    block->id = function->block_count++;
    block->function = function;
    block->prev = after ? after : function->last;
    block->next = block->prev ? block->prev->next : NULL;
    *(block->prev ? &block->prev->next : &function->first) = block;
    *(block->next ? &block->next->prev : &function->last) = block;
    return block;
}

void ir_remove_block(IrBlock *block)
{
    *(block->prev ? &block->prev->next : &block->function->first) = block->next;
    *(block->next ? &block->next->prev : &block->function->last) = block->prev;
}

void ir_move_block_to_end(IrBlock *block)
{
    IrFunction *function = block->function;
    if (block == function->last)
        return;
    ir_remove_block(block);
    block->prev = function->last;
    block->next = NULL;
    function->last = function->last->next = block;
}

IrBlock *ir_split_block(IrValue *first)
{
    IrBlock *head = first->block;
    IrBlock *tail = ir_new_block(head->function, head);
    tail->cold = head->cold;
    tail->first = first;
    tail->last = head->last;
    head->last = first->prev;
    *(first->prev ? &first->prev->next : &head->first) = NULL;
    first->prev = NULL;
    IR_FOR_VALUES (value, tail)
        value->block = tail;
    for (uint32_t i = 0; i < tail->last->block_count; i++)
        ir_move_phi_source(tail->last->blocks[i], head, tail);
    return tail;
}

void ir_find_preds(IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        block->preds.count = 0;
    IR_FOR_BLOCKS (block, function)
        for (uint32_t i = 0; i < block->last->block_count; i++) {
            IrBlocks *preds = &block->last->blocks[i]->preds;
            if (preds->count == 0 || VEC_LAST(preds) != block)
                VEC_PUSH(function->arena, preds, block);
        }
}

IrValue *ir_new_value(IrFunction *function, IrOp op, IrType type, uint32_t operand_count)
{
    IrValue *value =
        arena_alloc(function->arena, 1, sizeof *value + (size_t)operand_count * sizeof(IrValue *));
    value->op = op;
    value->type = type;
    value->id = function->value_count++;
    value->operand_count = operand_count;
    value->operands = (IrValue **)(value + 1);
    return value;
}

IrValue *ir_copy_value(IrFunction *function, const IrValue *value)
{
    Arena *arena = function->arena;
    IrValue *copy = arena_copy(arena, value, sizeof *value);
    copy->id = function->value_count++;
    copy->block = NULL;
    copy->prev = copy->next = copy->replacement = NULL;
    copy->operands = arena_copy(arena, value->operands, value->operand_count * sizeof(IrValue *));
    if (value->block_count)
        copy->blocks = arena_copy(arena, value->blocks, value->block_count * sizeof(IrBlock *));
    if (value->op == IR_SHUFFLE)
        copy->picks = arena_copy(arena, value->picks, ir_lanes(value->type) * sizeof *value->picks);
    if (value->op == IR_PHI)
        copy->capacity = value->operand_count;
    return copy;
}

void ir_insert(IrBlock *block, IrValue *before, IrValue *value)
{
    value->block = block;
    value->next = before;
    value->prev = before ? before->prev : block->last;
    *(value->prev ? &value->prev->next : &block->first) = value;
    *(value->next ? &value->next->prev : &block->last) = value;
}

void ir_remove(IrValue *value)
{
    *(value->prev ? &value->prev->next : &value->block->first) = value->next;
    *(value->next ? &value->next->prev : &value->block->last) = value->prev;
    value->block = NULL;
}

void ir_replace(IrValue *old, IrValue *value)
{
    old->replacement = value;
    if (old->block)
        ir_remove(old);
}

IrValue *ir_resolve(IrValue *value)
{
    IrValue *final = value;
    while (final->replacement)
        final = final->replacement;
    while (value->replacement) {
        IrValue *next = value->replacement;
        value->replacement = final;
        value = next;
    }
    return final;
}

void ir_resolve_operands(IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        value->operands[i] = ir_resolve(value->operands[i]);
}

void ir_apply_replacements(IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            ir_resolve_operands(value);
}

void ir_replace_uses(IrFunction *function, const IrValue *old, IrValue *replacement)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (value->operands[i] == old)
                    value->operands[i] = replacement;
}

void ir_phi_add(IrValue *phi, IrValue *value, IrBlock *from)
{
    Arena *arena = from->function->arena;
    uint32_t count = phi->operand_count, capacity = phi->capacity;
    phi->operands = vec_make_room(arena, phi->operands, count, &capacity, sizeof(IrValue *));
    phi->blocks = vec_make_room(arena, phi->blocks, count, &phi->capacity, sizeof(IrBlock *));
    phi->operands[phi->operand_count++] = value;
    phi->blocks[phi->block_count++] = from;
}

IrValue *ir_phi_value(const IrValue *phi, const IrBlock *from)
{
    for (uint32_t i = 0; i < phi->block_count; i++)
        if (phi->blocks[i] == from)
            return phi->operands[i];
    return NULL;
}

void ir_move_phi_source(IrBlock *block, const IrBlock *from, IrBlock *to)
{
    IR_FOR_PHIS (phi, block)
        for (uint32_t i = phi->block_count; i-- > 0;) {
            if (phi->blocks[i] != from)
                continue;
            phi->blocks[i] = to;
            if (!to) {
                phi->operands[i] = phi->operands[--phi->operand_count];
                phi->blocks[i] = phi->blocks[--phi->block_count];
            }
            break;
        }
}

static unsigned machine_traits(const IrValue *value)
{
    if (value->type == IR_VOID)
        return IR_WRITES | IR_TRAPS;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->type == IR_PTR)
            return IR_READS | IR_TRAPS;
    return 0;
}

unsigned ir_traits(const IrValue *value)
{
    if (value->op == IR_MACHINE)
        return machine_traits(value);
    if (value->op == IR_CALL && value->operands[0]->op == IR_FUNCTION &&
        value->operands[0]->function->pure)
        return 0;
    return ir_ops[value->op].traits | (value->flags & IR_VOLATILE ? IR_READS | IR_WRITES : 0);
}

uint32_t *ir_count_uses(Arena *arena, const IrFunction *function)
{
    uint32_t *uses = ARENA_ARRAY(arena, uint32_t, function->value_count);
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++)
                uses[value->operands[i]->id]++;
    return uses;
}
