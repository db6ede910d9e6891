/* OpenMP regions, each as a function of its own: see cfront/regions.h. */
#include "cfront/lower/lowerer.h"

static IrValue *add_param(IrFunction *function, IrType type)
{
    Arena *arena = function->module->arena;
    uint32_t count = function->signature.params.count;
    uint32_t capacity = function->signature.params.capacity;
    function->params = vec_make_room(arena, function->params, count, &capacity, sizeof(IrValue *));
    VEC_PUSH(arena, &function->signature.params, (IrParam){.type = type});
    IrValue *param = function->params[count] = ir_new_value(function, IR_PARAM, type, 0);
    param->index = count;
    return param;
}

IrValue *lower_capture(Lowerer *l, Symbol *symbol)
{
    Outlined *outlined = l->outlined;
    void **param = map_slot(l->scratch, &outlined->params, &symbol, sizeof symbol);
    if (!*param) {
        *param = add_param(l->b.function, IR_PTR);
        VEC_PUSH(l->scratch, &outlined->captured, symbol);
    }
    return *param;
}

static IrFunction *outline(Lowerer *l, const Stmt *stmt, Outlined *outlined)
{
    IrBuilder outer = l->b;
    Outlined *around = l->outlined;
    const char *name = arena_format(l->module->arena, "%s.%s.%u", outer.function->name,
                                    stmt->region->name, l->region_count++);
    IrFunction *function = ir_new_function(l->module, name, (IrSignature){.result.type = IR_VOID});
    function->loc = stmt->loc;
    l->b = (IrBuilder){function, ir_new_block(function, NULL), NULL, stmt->loc};
    l->outlined = outlined;
    for (unsigned i = 0; i < REGION_PARAMS; i++) {
        Symbol *param = stmt->region->params[i];
        ir_store(&l->b, lower_address(l, param), add_param(function, type_ir(param->type)));
    }
    lower_statement(l, stmt->body);
    lower_finish(l, NULL);
    l->b = outer;
    l->outlined = around;
    return function;
}

void lower_region(Lowerer *l, const Stmt *stmt)
{
    Outlined outlined = {.region = stmt->region};
    IrFunction *function = outline(l, stmt, &outlined);
    IrValues arguments = {0};
    VEC_PUSH(l->scratch, &arguments, ir_function_address(l->b.function, function));
    VEC_FOR (operand, &stmt->region->operands)
        VEC_PUSH(l->scratch, &arguments, lower_value(l, *operand));
    VEC_FOR (symbol, &outlined.captured)
        VEC_PUSH(l->scratch, &arguments, lower_address(l, *symbol));

    IrSignature *signature = ARENA_NEW(l->module->arena, IrSignature);
    signature->result.type = IR_VOID;
    VEC_FOR (argument, &arguments)
        VEC_PUSH(l->module->arena, &signature->params, (IrParam){.type = (*argument)->type});
    if (!l->fork)
        l->fork = ir_new_function(l->module, REGIONS_FORK, (IrSignature){.result.type = IR_VOID});
    l->b.loc = stmt->loc;
    ir_call(&l->b, signature, ir_function_address(l->b.function, l->fork), arguments.items);
}
