#include "parallel/usage.h"

#include "cfront/regions.h"
#include "parallel/calls.h"

const IrValue *usage_object(const IrValue *pointer)
{
    while (pointer->op == IR_PTRADD)
        pointer = pointer->operands[0];
    return pointer;
}

static Usage usage_in_region(Map *known, const IrValue *fork, uint32_t operand)
{
    const IrFunction *region = fork->operands[FORK_REGION]->function;
    const IrValue *pointer = fork->operands[operand];
    Usage usage =
        usage_of(known, region)[region->params[operand - FORK_OPERANDS + REGION_PARAMS]->id];
    usage.escapes |= pointer != usage_object(pointer);
    for (uint32_t i = FORK_OPERANDS; i < operand; i++)
        usage.escapes |= fork->operands[i] == pointer;
    return usage;
}

static Usage usage_as_operand(Map *known, const IrValue *user, uint32_t operand)
{
    const IrValue *pointer = user->operands[operand];
    Usage usage = {.loaded = IR_VOID, .escapes = user->flags & IR_VOLATILE};
    if (operand >= FORK_OPERANDS && calls_is(user, REGIONS_FORK))
        return usage_in_region(known, user, operand);
    switch (user->op) {
    case IR_LOAD:
        usage.loaded = pointer == usage_object(pointer) ? user->type : IR_VOID;
        break;
    case IR_STORE:
    case IR_MEMSET:
    case IR_MEMMOVE:
        usage.written = operand == 0;
        usage.escapes |= operand > 0 && user->op == IR_STORE;
        break;
    default:
        usage.escapes = user->op != IR_PTRADD;
    }
    return usage;
}

const Usage *usage_of(Map *known, const IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    Usage *all = map_get(known, &function, sizeof function);
    if (all)
        return all;
    all = ARENA_ARRAY(scratch, Usage, function->value_count);
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (user, block)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                const IrValue *object = usage_object(user->operands[i]);
                if (object->op != IR_ALLOCA && (object->op != IR_PARAM || object->type != IR_PTR))
                    continue;
                Usage usage = usage_as_operand(known, user, i), *sum = &all[object->id];
                sum->written |= usage.written;
                sum->escapes |= usage.escapes;
                sum->loaded = usage.loaded == IR_VOID ? sum->loaded : usage.loaded;
            }
    *map_slot(scratch, known, &function, sizeof function) = all;
    return all;
}
