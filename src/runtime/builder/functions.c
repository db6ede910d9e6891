/* Functions, calls and the host's symbols. */
#include "runtime/builder/builder.h"

#include "base/names.h"

#include <string.h>

enum { MOST_PARAMETERS = 127 };

typedef VEC(const Type *) Types;

/* A function and its type, or else a global. */
typedef struct {
    IrFunction *function;
    const Type *result;
    Types parameters;
    IrGlobal *global;
} Symbol;

/* The symbol of that name, made empty if it is new. `*name` becomes the builder's own copy. */
static Symbol *find_symbol(fj_builder *b, const char **name)
{
    if (!name_is_identifier(*name))
        builder_fail(b, "the name must be a C identifier");
    *name = arena_string(&b->arena, *name, strlen(*name));
    void **slot = map_slot(&b->arena, &b->symbols, *name, strlen(*name));
    if (!*slot)
        *slot = ARENA_NEW(&b->arena, Symbol);
    return *slot;
}

static IrParam passed_as(const Type *type)
{
    return (IrParam){.type = type->stored,
                     .sign_extend = type->class == CLASS_SIGNED && ir_bits(type->ir) < 32,
                     .noalias = type->class == CLASS_RESTRICT};
}

static void declare(fj_builder *b, Symbol *symbol, const char *name, const Type *result,
                    Types parameters)
{
    IrSignature signature = {.result = passed_as(result)};
    VEC_FOR (type, &parameters) {
        VEC_PUSH(&b->arena, &signature.params, passed_as(*type));
        if ((*type)->class == CLASS_RESTRICT)
            *type = builder_type(b, FJ_POINTER, CLASS_POINTER, "a parameter");
    }
    *symbol = (Symbol){ir_new_function(b->module, name, signature), result, parameters, NULL};
}

static void check_list(fj_builder *b, const Arguments *a, const char *what)
{
    if (a->count > MOST_PARAMETERS)
        builder_fail(b, "there are more than %d %s", MOST_PARAMETERS, what);
    if (a->count && !a->items)
        builder_fail(b, "the %s are NULL", what);
}

static Value begin_function(fj_builder *b, const Arguments *a)
{
    if (b->scope)
        builder_fail(b, "fj_end_function is missing for '%s'", b->ir.function->name);
    check_list(b, a, "parameters");
    const char *name = a->name;
    Symbol *symbol = find_symbol(b, &name);
    if (symbol->function || symbol->global)
        builder_fail(b, "the name '%s' is in use", name);
    Types types = {0};
    for (size_t i = 0; i < a->count; i++)
        VEC_PUSH(&b->arena, &types,
                 builder_type(b, ((const fj_type *)a->items)[i], CLASS_ANY | CLASS_RESTRICT,
                              "a parameter"));
    b->result = builder_type(b, a->type, CLASS_ANY | CLASS_VOID, "the result");
    declare(b, symbol, name, b->result, types);

    IrFunction *function = symbol->function;
    function->exported = true;
    b->ir = (IrBuilder){.function = function, .block = ir_new_block(function, NULL)};
    b->function_scope = builder_open(b, SCOPE_FUNCTION);
    b->parameters.count = 0;
    for (uint32_t i = 0; i < types.count; i++)
        VEC_PUSH(&b->arena, &b->parameters,
                 builder_unpack(&b->ir, types.items[i], function->params[i]));
    return (Value){0};
}

void fj_begin_function(fj_builder *builder, const char *name, fj_type result, size_t count,
                       const fj_type *parameters)
{
    RUN(NEEDS_NOTHING, begin_function, .name = name, .type = result, .count = count,
        .items = parameters);
}

static Value parameter(fj_builder *b, const Arguments *a)
{
    if (a->count >= b->parameters.count)
        builder_fail(b, "'%s' has no parameter %zu", b->ir.function->name, a->count);
    Value value = b->parameters.items[a->count];
    value.scope = b->function_scope;
    return value;
}

fj_value fj_parameter(fj_builder *builder, size_t index)
{
    return RUN(NEEDS_FUNCTION, parameter, .count = index);
}

static Value give_back(fj_builder *b, const Arguments *a)
{
    IrValue *result = NULL;
    if (b->result->class != CLASS_VOID || !builder_is_none(a->x))
        result = builder_pack(&b->ir, builder_operand_like(b, a->x, b->result, "the result"));
    ir_ret(&b->ir, result);
    b->ir.block = NULL;
    return (Value){0};
}

void fj_return(fj_builder *builder, fj_value value)
{
    RUN(NEEDS_BLOCK, give_back, .x = value);
}

static Value end_function(fj_builder *b, const Arguments *a)
{
    builder_close(b, SCOPE_FUNCTION);
    if (b->ir.block && b->result->class != CLASS_VOID)
        builder_fail(b, "'%s' can reach its end without fj_return", b->ir.function->name);
    return b->ir.block ? give_back(b, a) : (Value){0};
}

void fj_end_function(fj_builder *builder)
{
    RUN(NEEDS_FUNCTION, end_function, .x = FJ_NONE);
}

static bool has_type(const Symbol *symbol, const Type *result, Types parameters)
{
    bool same = symbol->result == result && symbol->parameters.count == parameters.count;
    for (uint32_t i = 0; same && i < parameters.count; i++)
        same = symbol->parameters.items[i] == parameters.items[i];
    return same;
}

static Value call(fj_builder *b, const Arguments *a)
{
    check_list(b, a, "arguments");
    const Type *result = builder_type(b, a->type, CLASS_ANY | CLASS_VOID, "the result");
    Types types = {0};
    IrValues arguments = {0};
    for (size_t i = 0; i < a->count; i++) {
        Value value = builder_operand(b, ((const fj_value *)a->items)[i], CLASS_ANY, "an argument");
        VEC_PUSH(&b->arena, &types, value.type);
        VEC_PUSH(&b->arena, &arguments, builder_pack(&b->ir, value));
    }
    const char *name = a->name;
    Symbol *symbol = find_symbol(b, &name);
    if (!symbol->function && !symbol->global)
        declare(b, symbol, name, result, types);
    if (!symbol->function || !has_type(symbol, result, types))
        builder_fail(b, "'%s' has been used with another type", name);
    IrValue *value =
        ir_call(&b->ir, &symbol->function->signature,
                ir_function_address(b->ir.function, symbol->function), arguments.items);
    return result->class == CLASS_VOID ? (Value){0} : builder_unpack(&b->ir, result, value);
}

fj_value fj_call(fj_builder *builder, const char *name, fj_type result, size_t count,
                 const fj_value *arguments)
{
    return RUN(NEEDS_BLOCK, call, .name = name, .type = result, .count = count, .items = arguments);
}

static Value global(fj_builder *b, const Arguments *a)
{
    const char *name = a->name;
    Symbol *symbol = find_symbol(b, &name);
    if (symbol->function)
        builder_fail(b, "'%s' is a function", name);
    if (!symbol->global) {
        symbol->global = ir_new_global(b->module, name);
        symbol->global->external = true;
    }
    return (Value){.type = builder_type(b, FJ_POINTER, CLASS_POINTER, "the result"),
                   .ir = ir_global_address(b->ir.function, symbol->global),
                   .scope = b->function_scope};
}

fj_value fj_global(fj_builder *builder, const char *name)
{
    return RUN(NEEDS_FUNCTION, global, .name = name);
}
