/* Functions, static objects and their data. Each enters the module at its first use. */
#include "cfront/lower/lowerer.h"

#include <stdlib.h>
#include <string.h>

static const IrShape *shape_of(Lowerer *l, const CType *type)
{
    Arena *arena = l->module->arena;
    IrShape *shape = type_is_record(type) ? map_get(&l->shapes, &type->tag, sizeof(Tag *)) : NULL;
    if (shape)
        return shape;
    shape = ARENA_NEW(arena, IrShape);
    shape->size = type_size(type);
    shape->align = type_is_record(type) ? type->tag->align : type_align(type);
    if (type_is_scalar(type)) {
        shape->scalar = type_ir(type);
    } else if (type->kind == TYPE_ARRAY) {
        shape->kind = IR_SHAPE_ARRAY;
        shape->length = type->length;
        VEC_PUSH(arena, &shape->members, shape_of(l, type->base));
    } else {
        shape->kind = type->kind == TYPE_UNION ? IR_SHAPE_UNION : IR_SHAPE_STRUCT;
        VEC_FOR (member, &type->tag->members)
            VEC_PUSH(arena, &shape->members, shape_of(l, member->type));
        *map_slot(l->scratch, &l->shapes, &type->tag, sizeof(Tag *)) = shape;
    }
    return shape;
}

static IrParam param_of(Lowerer *l, const CType *type)
{
    return (IrParam){
        .type = type_ir(type),
        .sign_extend = type_is_signed(type) && type->kind < TYPE_INT,
        .shape = type_is_record(type) && type_is_complete(type) ? shape_of(l, type) : NULL,
    };
}

/* What parameters promise counts only in a definition: prototypes need not agree on it. */
static IrSignature signature_of(Lowerer *l, const CType *function, bool is_definition)
{
    Arena *arena = l->module->arena;
    IrSignature signature = {.result = param_of(l, function->base)};
    if (signature.result.shape) {
        signature.result.is_result = true;
        VEC_PUSH(arena, &signature.params, signature.result);
        signature.result = (IrParam){.type = IR_VOID};
    }
    VEC_FOR (symbol, &function->prototype->params) {
        IrParam param = param_of(l, (*symbol)->type);
        if (is_definition) {
            param.noalias = (*symbol)->type->qualifiers & QUALIFIER_RESTRICT;
            param.dereferenceable = (*symbol)->dereferenceable;
        }
        VEC_PUSH(arena, &signature.params, param);
    }
    return signature;
}

IrSignature lower_signature(Lowerer *l, const CType *function)
{
    return signature_of(l, function, false);
}

static IrFunction *function_of(Lowerer *l, Symbol *symbol)
{
    if (symbol->function)
        return symbol->function;
    if (!symbol->defined && !symbol->exported)
        diag_fail(l->scratch->diag, symbol->loc,
                  "the static function '%s' is used but never defined", symbol->name);
    const char *name = arena_string(l->module->arena, symbol->name, strlen(symbol->name));
    IrFunction *function =
        ir_new_function(l->module, name, signature_of(l, symbol->type, symbol->defined));
    function->loc = symbol->loc;
    function->exported = symbol->exported && symbol->defined;
    function->pure = symbol->pure && !symbol->defined;
    function->always_inline = symbol->always_inline && !symbol->never_inline;
    function->never_inline = symbol->never_inline;
    if (symbol->defined)
        VEC_PUSH(l->scratch, &l->undefined, symbol);
    return symbol->function = function;
}

static unsigned align_of(const Symbol *symbol)
{
    unsigned align = type_is_complete(symbol->type) ? type_align(symbol->type) : 1;
    return symbol->asked_align > align ? symbol->asked_align : align;
}

static IrGlobal *global_of(Lowerer *l, Symbol *symbol)
{
    if (symbol->global)
        return symbol->global;
    Arena *arena = l->module->arena;
    const char *name = symbol->at_file_scope
                           ? arena_string(arena, symbol->name, strlen(symbol->name))
                           : arena_format(arena, "%s.%u", symbol->name ? symbol->name : "literal",
                                          l->module->globals.count);
    IrGlobal *global = ir_new_global(l->module, name);
    unsigned qualifiers = type_qualifiers(symbol->type) & ~(unsigned)QUALIFIER_RESTRICT;
    global->size = type_size(symbol->type);
    global->align = align_of(symbol);
    global->exported = symbol->exported && symbol->defined;
    global->external = !symbol->defined;
    global->constant = symbol->read_only || qualifiers == QUALIFIER_CONST;
    if (symbol->initializer)
        VEC_PUSH(l->scratch, &l->undefined, symbol);
    return symbol->global = global;
}

IrValue *lower_address(Lowerer *l, Symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION)
        return ir_function_address(l->b.function, function_of(l, symbol));
    if (symbol->kind == SYMBOL_GLOBAL)
        return ir_global_address(l->b.function, global_of(l, symbol));
    if (l->outlined && symbol->region != l->outlined->region)
        return lower_capture(l, symbol);
    if (!symbol->slot) {
        symbol->slot = ir_alloca(&l->b, type_size(symbol->type), align_of(symbol));
        symbol->slot->loc = symbol->loc;
    }
    return symbol->slot;
}

static void drop_relocations(IrGlobal *global, const InitItem *item)
{
    for (uint32_t i = global->relocations.count; i-- > 0;) {
        IrRelocation *old = &global->relocations.items[i];
        if (old->offset < item->offset + item->size && item->offset < old->offset + ir_size(IR_PTR))
            *old = VEC_POP(&global->relocations);
    }
}

static void add_relocation(Lowerer *l, IrGlobal *global, uint64_t offset, const Expr *address)
{
    IrRelocation relocation = {.offset = offset, .addend = address->offset};
    if (address->symbol->kind == SYMBOL_FUNCTION)
        relocation.function = function_of(l, address->symbol);
    else
        relocation.global = global_of(l, address->symbol);
    VEC_PUSH(l->module->arena, &global->relocations, relocation);
}

static int by_offset(const void *x, const void *y)
{
    const IrRelocation *first = x, *second = y;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

static bool is_all_zero(const Initializer *initializer)
{
    VEC_FOR (item, &initializer->items)
        if (item->value && (item->value->kind != EXPR_CONSTANT || item->value->bits))
            return false;
    return true;
}

static void fill_global(Lowerer *l, const Symbol *symbol)
{
    IrGlobal *global = symbol->global;
    const Initializer *initializer = symbol->initializer;
    if (is_all_zero(initializer))
        return;
    uint8_t *bytes = ir_new_data(l->module, global->size, symbol->loc);
    VEC_FOR (item, &initializer->items) {
        if (initializer->overlaps)
            drop_relocations(global, item);
        memset(bytes + item->offset, 0, item->size);
        if (item->value && item->value->kind == EXPR_ADDRESS)
            add_relocation(l, global, item->offset, item->value);
        else if (item->value)
            for (uint64_t i = 0; i < item->size; i++)
                bytes[item->offset + i] = (uint8_t)(item->value->bits >> 8 * i);
    }
    global->bytes = bytes;
    if (global->relocations.count)
        qsort(global->relocations.items, global->relocations.count, sizeof(IrRelocation),
              by_offset);
}

void lower_unit(IrModule *module, const Unit *unit, FpMode fp)
{
    Lowerer l = {.module = module, .scratch = module->scratch, .fp = fp};
    VEC_FOR (item, &unit->symbols) {
        Symbol *symbol = *item;
        if (!symbol->exported || !symbol->defined)
            continue;
        if (symbol->kind == SYMBOL_FUNCTION)
            function_of(&l, symbol);
        else
            global_of(&l, symbol);
    }
    for (uint32_t i = 0; i < l.undefined.count; i++) {
        const Symbol *symbol = l.undefined.items[i];
        if (symbol->kind == SYMBOL_FUNCTION)
            lower_body(&l, symbol);
        else
            fill_global(&l, symbol);
    }
}
