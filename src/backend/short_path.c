/* Takes the vector code out of a function that has a path for short inputs. GCC would save the
 * registers and align the stack for both paths ahead of the test, which takes as long as the short
 * one does. Apart, each has the frame and the options that it needs.
 *
 *     f(x, n) { if (n < 12) scalar code; else return f.long(x, n); } */
#include "backend/emitter.h"

#include "ir/build.h"
#include "ir/clone.h"
#include "opt/edit.h"

/* Aggregates would be copied again. */
static bool passes_scalars(const IrSignature *signature)
{
    VEC_FOR (param, &signature->params)
        if (param->shape)
            return false;
    return true;
}

/* The two paths never meet, so no phi loses an operand. */
static void drop_other_path(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    IrDominators tree = ir_find_dominators(scratch, function);
    bool *is_used = ARENA_ARRAY(scratch, bool, function->value_count);
    IrBlocks blocks = ir_list_blocks(function);
    VEC_FOR (block, &blocks)
        if (!ir_is_reachable(&tree, *block))
            ir_remove_block(*block);
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++)
                is_used[value->operands[i]->id] = true;
    IR_FOR_VALUES (value, function->first)
        if (value->op == IR_ALLOCA && !is_used[value->id])
            ir_remove(value);
}

static void take_apart(IrFunction *function)
{
    IrModule *module = function->module;
    function->paths = IR_PATHS_APART;
    IrFunction *part = ir_copy_function(function);
    part->name = arena_format(module->arena, "%s.long", function->name);
    part->whole = function->whole ? function->whole : function;
    part->exported = false;
    VEC_PUSH(module->arena, &module->functions, part);
    edit_jump(part->first, part->first->last->blocks[1]);
    drop_other_path(part);

    IrValue *branch = function->first->last;
    IrBuilder b = {function, ir_new_block(function, NULL), NULL, branch->loc};
    /* GCC makes no conditional tail calls, so this way each path takes one jump. */
    b.block->in_line = true;
    IrValue *result =
        ir_call(&b, &part->signature, ir_function_address(function, part), function->params);
    ir_ret(&b, result->type == IR_VOID ? NULL : result);
    branch->blocks[1] = b.block;
    drop_other_path(function);
}

/* Vector code with no scalar work around it has few registers to save. */
static bool has_large_frame(IrFunction *function)
{
    unsigned found = profile_function(function->module->scratch, function).found;
    return found & HAS_VECTOR && found & HAS_SCALAR_WORK;
}

void separate_short_paths(IrModule *module)
{
    for (uint32_t i = 0, count = module->functions.count; i < count; i++) {
        IrFunction *function = module->functions.items[i];
        if (function->paths == IR_TWO_PATHS && function->first->last->op == IR_CONDBR &&
            passes_scalars(&function->signature) && has_large_frame(function))
            take_apart(function);
    }
}
