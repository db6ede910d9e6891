#include "driver/interface.h"

#include "base/protocol.h"
#include "base/signatures.h"
#include "cfront/tree/spell.h"
#include "parallel/calls.h"

static bool is_offered(const IrFunction *function)
{
    return function->first && function->exported;
}

static const fj_ctype *new_type(Arena *arena, fj_kind kind, const char *spelling, size_t size)
{
    fj_ctype *type = ARENA_NEW(arena, fj_ctype);
    type->kind = kind;
    type->spelling = spelling;
    type->size = size;
    type->align = size ? size : 1;
    if (kind == FJ_KIND_POINTER)
        type->element = new_type(arena, FJ_KIND_VOID, "void", 0);
    return type;
}

/* For a parameter that no C source declared. */
static const fj_ctype *type_of(Arena *arena, const IrParam *param)
{
    IrType type = param->type;
    if (param->shape || ir_is_vector(type)) {
        size_t size = param->shape ? param->shape->size : ir_size(type);
        fj_ctype other = {.kind = FJ_KIND_OTHER,
                          .spelling = arena_format(arena, "struct { char bytes[%zu]; }", size),
                          .size = size,
                          .align = param->shape ? param->shape->align : size};
        return arena_copy(arena, &other, sizeof other);
    }
    if (type == IR_VOID)
        return new_type(arena, FJ_KIND_VOID, "void", 0);
    if (type == IR_PTR)
        return new_type(arena, FJ_KIND_POINTER, "void *", ir_size(type));
    if (type == IR_I1 || param->is_bool)
        return new_type(arena, FJ_KIND_BOOL, "bool", 1);
    if (ir_is_float(type))
        return new_type(arena, FJ_KIND_FLOAT,
                        type == IR_F16   ? "_Float16"
                        : type == IR_F32 ? "float"
                                         : "double",
                        ir_size(type));
    return new_type(arena, param->sign_extend ? FJ_KIND_SIGNED : FJ_KIND_INTEGER,
                    arena_format(arena, "%sint%u_t", type == IR_I128 ? "__" : "", ir_bits(type)),
                    ir_size(type));
}

static const char *declare(Arena *arena, const fj_ctype *type, const char *name)
{
    bool is_starred = type->spelling[strlen(type->spelling) - 1] == '*';
    return arena_format(arena, "%s%s%s", type->spelling, is_starred || !*name ? "" : " ", name);
}

static fj_field field_of(Arena *arena, const IrParam *param)
{
    fj_field field = {.name = param->name ? param->name : ""};
    if (param->declared) {
        field = *param->declared;
    } else {
        field.type = type_of(arena, param);
        field.declaration =
            declare(arena, field.type, name_is_identifier(field.name) ? field.name : "");
    }
    /* The low bytes come first on every target. */
    if (param->bound)
        field.bound = arena_copy(arena, &param->bound->bits, sizeof param->bound->bits);
    return field;
}

static fj_signature signature_of(Arena *arena, const IrFunction *function)
{
    const IrParam *result = &function->signature.result;
    VEC(fj_field) parameters = {0};
    Texts declarations = {0};
    VEC_FOR (param, &function->signature.params) {
        if (param->is_result) {
            result = param;
            continue;
        }
        VEC_PUSH(arena, &parameters, field_of(arena, param));
        VEC_PUSH(arena, &declarations, VEC_LAST(&parameters).declaration);
    }
    const fj_ctype *type = field_of(arena, result).type;
    const char *prototype =
        arena_format(arena, "%s(%s)", declare(arena, type, function->name),
                     declarations.count ? spell_join(arena, &declarations, ", ") : "void");
    return (fj_signature){function->name, prototype, type, parameters.count, parameters.items};
}

Bytes interface_describe(const IrModule *module)
{
    Arena *arena = module->arena;
    VEC(fj_signature) all = {0};
    VEC_FOR (function, &module->functions)
        if (is_offered(*function))
            VEC_PUSH(arena, &all, signature_of(arena, *function));
    return signatures_pack(arena, (Signatures){all.items, all.count});
}

static IrValue *load_argument(IrBuilder *b, const IrParam *param, IrValue *place)
{
    IrValue *address = ir_load(b, IR_PTR, place);
    if (param->shape)
        return address;
    return ir_cast(b, IR_TRUNC, param->type,
                   ir_load(b, param->type == IR_I1 ? IR_I8 : param->type, address));
}

static void add_caller(IrFunction *function)
{
    IrModule *module = function->module;
    Arena *arena = module->arena;
    const IrType pointers[] = {IR_PTR, IR_PTR};
    IrBuilder b = calls_define(module, arena_format(arena, CALLER_PREFIX "%s", function->name),
                               calls_signature(arena, IR_VOID, 2, pointers), function->loc);
    b.function->exported = true;
    IrValue *result = b.function->params[0], *places = b.function->params[1];
    IrValues arguments = {0};
    int64_t taken = 0;
    VEC_FOR (param, &function->signature.params)
        VEC_PUSH(arena, &arguments,
                 param->is_result
                     ? result
                     : load_argument(&b, param, ir_offset(&b, places, ir_size(IR_PTR) * taken++)));
    IrValue *value = calls_emit(&b, function, arguments.items);
    if (value->type != IR_VOID)
        ir_store(&b, result, value->type == IR_I1 ? ir_cast(&b, IR_ZEXT, IR_I8, value) : value);
    ir_ret(&b, NULL);
}

static void check_name(const IrModule *module, const char *name, Loc loc)
{
    if (name_starts_with(name, CALLER_PREFIX))
        diag_fail(module->arena->diag, loc, "--callers needs the name '%s'", name);
}

void interface_add_callers(IrModule *module)
{
    VEC_FOR (global, &module->globals)
        check_name(module, (*global)->name, NO_LOC);
    for (uint32_t i = 0, count = module->functions.count; i < count; i++) {
        IrFunction *function = module->functions.items[i];
        check_name(module, function->name, function->loc);
        if (is_offered(function))
            add_caller(function);
    }
}
