#include "parallel/calls.h"

#include "base/names.h"
#include "ir/clone.h"

bool calls_is(const IrValue *value, const char *prefix)
{
    if (value->op != IR_CALL || value->operands[0]->op != IR_FUNCTION)
        return false;
    const IrFunction *callee = value->operands[0]->function;
    return !callee->first && name_starts_with(callee->name, prefix);
}

IrValues calls_find(const IrFunction *function, const char *prefix)
{
    IrValues calls = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (calls_is(value, prefix))
                VEC_PUSH(function->module->scratch, &calls, value);
    return calls;
}

IrValue *calls_emit(IrBuilder *b, IrFunction *callee, IrValue *const *arguments)
{
    return ir_call(b, &callee->signature, ir_function_address(b->function, callee), arguments);
}

IrSignature calls_signature(Arena *arena, IrType result, unsigned count, const IrType *params)
{
    IrSignature signature = {.result.type = result};
    for (unsigned i = 0; i < count; i++)
        VEC_PUSH(arena, &signature.params, (IrParam){.type = params[i]});
    return signature;
}

IrBuilder calls_define(IrModule *module, const char *name, IrSignature signature, Loc loc)
{
    IrFunction *function = ir_new_function(module, name, signature);
    function->loc = loc;
    return (IrBuilder){function, ir_new_block(function, NULL), NULL, loc};
}

IrFunction *calls_copy(IrFunction *function, const char *suffix)
{
    IrModule *module = function->module;
    IrFunction *copy = ir_copy_function(function);
    copy->name = arena_format(module->arena, "%s%s", function->name, suffix);
    copy->exported = false;
    copy->signature.params.items = NULL;
    copy->signature.params.count = copy->signature.params.capacity = 0;
    VEC_FOR (param, &function->signature.params)
        VEC_PUSH(module->arena, &copy->signature.params, *param);
    VEC_PUSH(module->arena, &module->functions, copy);
    return copy;
}

void calls_redirect(IrFunction *function, IrFunction *(*choose)(IrFunction *, void *),
                    void *argument)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (value->operands[i]->op == IR_FUNCTION)
                    value->operands[i] = ir_function_address(
                        function, choose(value->operands[i]->function, argument));
}

void calls_fix_param(IrFunction *function, unsigned index, const IrValue *value)
{
    ir_replace_uses(function, function->params[index], ir_import_leaf(function, value));
}
