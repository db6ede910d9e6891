#include "ir/clone.h"

static void remember(IrClone *clone, const void *original, void *copy)
{
    *map_slot(clone->to->module->scratch, &clone->copies, &original, sizeof original) = copy;
}

void ir_clone_set(IrClone *clone, const IrValue *original, IrValue *copy)
{
    remember(clone, original, copy);
}

IrValue *ir_cloned(const IrClone *clone, IrValue *value)
{
    value = ir_resolve(value);
    if (ir_ops[value->op].form == IR_FORM_LEAF && value->op != IR_PARAM)
        return clone->from == clone->to ? value : ir_import_leaf(clone->to, value);
    IrValue *copy = map_get(&clone->copies, &value, sizeof value);
    return copy ? ir_resolve(copy) : value;
}

IrBlock *ir_cloned_block(const IrClone *clone, IrBlock *block)
{
    IrBlock *copy = map_get(&clone->copies, &block, sizeof block);
    return copy ? copy : block;
}

static IrBlock *copy_block(IrClone *clone, const IrBlock *block, IrBlock *after)
{
    IrBlock *copy = ir_new_block(clone->to, after);
    copy->cold = block->cold;
    copy->in_line = block->in_line;
    remember(clone, block, copy);
    IR_FOR_VALUES (value, block) {
        ir_insert(copy, NULL, ir_copy_value(clone->to, value));
        remember(clone, value, copy->last);
    }
    return copy;
}

IrBlock *ir_clone_blocks(IrClone *clone, IrBlocks blocks, IrBlock *after)
{
    VEC_FOR (block, &blocks)
        after = copy_block(clone, *block, after);
    VEC_FOR (block, &blocks)
        IR_FOR_VALUES (value, ir_cloned_block(clone, *block)) {
            for (uint32_t i = 0; i < value->operand_count; i++)
                value->operands[i] = ir_cloned(clone, value->operands[i]);
            for (uint32_t i = 0; i < value->block_count; i++)
                value->blocks[i] = ir_cloned_block(clone, value->blocks[i]);
        }
    return after;
}

IrBlocks ir_list_blocks(const IrFunction *function)
{
    IrBlocks blocks = {0};
    IR_FOR_BLOCKS (block, function)
        VEC_PUSH(function->module->scratch, &blocks, block);
    return blocks;
}

static IrFunction *copy_into(Arena *arena, IrFunction *function)
{
    IrFunction *copy = arena_copy(arena, function, sizeof *function);
    copy->arena = arena;
    copy->first = copy->last = NULL;
    copy->value_count = copy->block_count = 0;
    copy->leaves = (Map){0};
    copy->params = ARENA_ARRAY(arena, IrValue *, function->signature.params.count);

    IrClone clone = {.from = function, .to = copy};
    for (uint32_t i = 0; i < function->signature.params.count; i++) {
        copy->params[i] = ir_copy_value(copy, function->params[i]);
        ir_clone_set(&clone, function->params[i], copy->params[i]);
    }
    ir_clone_blocks(&clone, ir_list_blocks(function), NULL);
    return copy;
}

IrFunction *ir_copy_function(IrFunction *function)
{
    return copy_into(function->arena, function);
}

void ir_move_into(Arena *arena, IrFunction *function)
{
    ir_move_body(function, copy_into(arena, function));
}

void ir_move_body(IrFunction *function, IrFunction *copy)
{
    *function = *copy;
    IR_FOR_BLOCKS (block, function)
        block->function = function;
}

void ir_clone_redirect(const IrClone *clone, IrBlock *block)
{
    IR_FOR_VALUES (value, block)
        for (uint32_t i = 0; i < value->operand_count; i++)
            value->operands[i] = ir_cloned(clone, value->operands[i]);
}
