/* The builder's life, its handles and its mistakes. */
#include "runtime/builder/builder.h"

#include "ir/text.h"
#include "runtime/engine.h"
#include "runtime/error.h"

#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>

static const Type types[] = {
    [FJ_VOID] = {"FJ_VOID", CLASS_VOID, IR_VOID, IR_VOID},
    [FJ_BOOL] = {"FJ_BOOL", CLASS_BOOL, IR_I1, IR_I8},
    [FJ_I8] = {"FJ_I8", CLASS_SIGNED, IR_I8, IR_I8},
    [FJ_I16] = {"FJ_I16", CLASS_SIGNED, IR_I16, IR_I16},
    [FJ_I32] = {"FJ_I32", CLASS_SIGNED, IR_I32, IR_I32},
    [FJ_I64] = {"FJ_I64", CLASS_SIGNED, IR_I64, IR_I64},
    [FJ_U8] = {"FJ_U8", CLASS_UNSIGNED, IR_I8, IR_I8},
    [FJ_U16] = {"FJ_U16", CLASS_UNSIGNED, IR_I16, IR_I16},
    [FJ_U32] = {"FJ_U32", CLASS_UNSIGNED, IR_I32, IR_I32},
    [FJ_U64] = {"FJ_U64", CLASS_UNSIGNED, IR_I64, IR_I64},
    [FJ_F32] = {"FJ_F32", CLASS_FLOAT, IR_F32, IR_F32},
    [FJ_F64] = {"FJ_F64", CLASS_FLOAT, IR_F64, IR_F64},
    [FJ_POINTER] = {"FJ_POINTER", CLASS_POINTER, IR_PTR, IR_PTR},
    [FJ_RESTRICT_POINTER] = {"FJ_RESTRICT_POINTER", CLASS_RESTRICT, IR_PTR, IR_PTR},
    [FJ_I128] = {"FJ_I128", CLASS_SIGNED, IR_I128, IR_I128},
    [FJ_U128] = {"FJ_U128", CLASS_UNSIGNED, IR_I128, IR_I128},
};

void builder_fail(fj_builder *b, const char *format, ...)
{
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    diag_fail(&b->diag, NO_LOC, "%s: %s", b->call, reason);
}

typedef struct {
    fj_builder *builder;
    Needs needs;
    Step *step;
    const Arguments *arguments;
    fj_value handle;
} Call;

static void make_call(void *argument)
{
    Call *call = argument;
    fj_builder *b = call->builder;
    if (!b->module)
        b->module = ir_new_module(&b->arena, NULL);
    if (call->needs >= NEEDS_FUNCTION && !b->scope)
        builder_fail(b, "no function has been begun");
    if (call->needs >= NEEDS_BLOCK && !b->ir.block)
        builder_fail(b, "this place is never reached: it follows a return or a break");
    Value value = call->step(b, call->arguments);
    if (!value.type)
        return;
    value.scope = value.scope ? value.scope : b->scope;
    VEC_PUSH(&b->arena, &b->values, value);
    call->handle = (fj_value){b, b->values.count};
}

fj_value builder_run(fj_builder *b, const char *call, Needs needs, Step *step,
                     const Arguments *arguments)
{
    if (!b || b->failed)
        return FJ_NONE;
    Call state = {b, needs, step, arguments, FJ_NONE};
    b->call = call;
    b->failed = !diag_try(&b->diag, make_call, &state);
    return state.handle;
}

static void check_class(fj_builder *b, const Type *type, TypeClass allowed, const char *role)
{
    if (!(type->class & allowed))
        builder_fail(b, "%s cannot be %s", role, type->name);
}

const Type *builder_type(fj_builder *b, unsigned type, TypeClass allowed, const char *role)
{
    if (type >= COUNT_OF(types))
        builder_fail(b, "%s is %u, which is no fj_type", role, type);
    check_class(b, &types[type], allowed, role);
    return &types[type];
}

static Value look_up(fj_builder *b, fj_value handle, const char *role)
{
    if (builder_is_none(handle))
        builder_fail(b, "%s is FJ_NONE", role);
    if (handle.number - 1 >= b->values.count || handle.builder != b)
        builder_fail(b, "%s is not a value of this builder", role);
    Value value = b->values.items[handle.number - 1];
    if (value.scope->ended)
        builder_fail(b, "%s was made in a function, loop or branch that has ended", role);
    if (value.pending && !value.pending->ended)
        builder_fail(b, "%s is the result of a reduction whose loop has not ended", role);
    return value;
}

Value builder_operand(fj_builder *b, fj_value handle, TypeClass allowed, const char *role)
{
    Value value = look_up(b, handle, role);
    if (value.is_variable)
        builder_fail(b, "%s is a variable; read it with fj_get", role);
    check_class(b, value.type, allowed, role);
    return value;
}

Value builder_operand_like(fj_builder *b, fj_value handle, const Type *type, const char *role)
{
    Value value = builder_operand(b, handle, CLASS_ANY, role);
    if (value.type != type)
        builder_fail(b, "%s is %s where %s is needed", role, value.type->name, type->name);
    return value;
}

Value builder_variable(fj_builder *b, fj_value handle)
{
    Value value = look_up(b, handle, "the variable");
    if (!value.is_variable)
        builder_fail(b, "the variable was not made by fj_variable");
    return value;
}

IrValue *builder_pack(IrBuilder *ir, Value value)
{
    return ir_cast(ir, IR_ZEXT, value.type->stored, value.ir);
}

Value builder_unpack(IrBuilder *ir, const Type *type, IrValue *stored)
{
    if (type->class == CLASS_BOOL)
        stored = ir_compare(ir, IR_NE, stored, ir_const(ir->function, type->stored, 0));
    return (Value){.type = type, .ir = stored};
}

fj_builder *fj_builder_new(void)
{
    fj_builder *builder = calloc(1, sizeof *builder);
    if (builder)
        builder->arena.diag = &builder->diag;
    return builder;
}

void fj_builder_free(fj_builder *builder)
{
    if (!builder)
        return;
    arena_release(&builder->arena);
    free(builder->diag.message);
    free(builder->text);
    free(builder);
}

/* A builder's module as text, which the caller frees. */
typedef struct {
    const fj_builder *builder;
    IrModule module;
    FILE *stream;
    char *text;
    size_t size;
} Printing;

static void print_to_stream(void *argument)
{
    Printing *printing = argument;
    ir_print(printing->stream, &printing->module);
}

static void print_module(Arena *arena, void *argument)
{
    Printing *printing = argument;
    const fj_builder *builder = printing->builder;
    if (!builder)
        diag_fail(arena->diag, NO_LOC, "fj_builder_compile: the builder is NULL");
    if (builder->failed)
        error_raise(arena->diag, diag_message(&builder->diag));
    if (builder->scope)
        diag_fail(arena->diag, NO_LOC, "fj_builder_compile: fj_end_function is missing for '%s'",
                  builder->ir.function->name);
    printing->module = builder->module ? *builder->module : (IrModule){0};
    printing->module.scratch = arena;
    /* The host's locale may write numbers with a comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    printing->stream = plain ? open_memstream(&printing->text, &printing->size) : NULL;
    if (!printing->stream)
        diag_fail(arena->diag, NO_LOC, "out of memory");
    locale_t hosts = uselocale(plain);
    bool printed = diag_try(arena->diag, print_to_stream, printing);
    uselocale(hosts);
    freelocale(plain);
    bool complete = !ferror(printing->stream);
    complete &= fclose(printing->stream) == 0;
    if (!printed)
        diag_pass_on(arena->diag);
    if (!complete)
        diag_fail(arena->diag, NO_LOC, "out of memory");
}

const char *fj_builder_text(fj_builder *builder)
{
    if (!builder)
        return NULL;
    Printing printing = {.builder = builder};
    bool printed = error_guard(print_module, &printing, NULL);
    free(builder->text);
    builder->text = printing.text;
    return printed ? builder->text : NULL;
}

typedef struct {
    fj_engine *engine;
    const char *const *options;
    Printing printing;
    fj_module *module;
} Compilation;

static void compile(Arena *arena, void *argument)
{
    Compilation *compilation = argument;
    if (!compilation->engine)
        diag_fail(arena->diag, NO_LOC, "fj_builder_compile: the engine is NULL");
    print_module(arena, &compilation->printing);
    Request request = {.source = {compilation->printing.text, compilation->printing.size}};
    VEC_PUSH(arena, &request.options, "--name=<builder>");
    VEC_PUSH(arena, &request.options, "--language=llvm");
    compilation->module = engine_compile(compilation->engine, arena, request, compilation->options);
}

fj_module *fj_builder_compile(fj_engine *engine, const fj_builder *builder,
                              const char *const *options, fj_error **error)
{
    Compilation compilation = {engine, options, {.builder = builder}, NULL};
    error_guard(compile, &compilation, error);
    free(compilation.printing.text);
    return compilation.module;
}
