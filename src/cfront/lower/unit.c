/* Functions, static objects and their data. Each enters the module at its first use. */
#include "cfront/lower/lowerer.h"

#include "cfront/lower/describe.h"
#include "ir/libm.h"

#include <stdlib.h>
#include <string.h>

static const char *link_name(const Symbol *symbol)
{
    return symbol->link_name ? symbol->link_name : symbol->name;
}

static void note_undefined(Lowerer *l, const Symbol *symbol)
{
    const char *text = arena_format(
        l->scratch, "the static function '%s' is used but never defined", symbol->name);
    Fault fault = {{symbol->loc, text}, SIZE_MAX, false};
    VEC_PUSH(l->scratch, &l->faults, arena_copy(l->scratch, &fault, sizeof fault));
}

static IrFunction *function_of(Lowerer *l, Symbol *symbol)
{
    if (symbol->function)
        return symbol->function;
    if (!symbol->defined && !symbol->exported && !symbol->faults.count)
        note_undefined(l, symbol);
    if (symbol->defined || symbol->faults.count)
        VEC_PUSH(l->scratch, &l->undefined, symbol);
    const char *name = arena_format(l->module->arena, "%s", link_name(symbol));
    void **known = map_slot(l->scratch, &l->imports, name, strlen(name));
    const Symbol *same = *known;
    if (same && (symbol->defined || same->defined))
        diag_fail(l->scratch->diag, symbol->loc,
                  "a second name for the function '%s' is not supported", name);
    if (same)
        return symbol->function = same->function;
    *known = symbol;
    IrFunction *function =
        ir_new_function(l->module, name, lower_signature(l, symbol->type, symbol->defined));
    function->loc = symbol->loc;
    function->exported = symbol->exported && symbol->defined;
    function->hidden = symbol->is_hidden;
    function->pure = symbol->pure && !symbol->defined;
    function->always_inline = symbol->always_inline && !symbol->never_inline;
    function->never_inline = symbol->never_inline;
    return symbol->function = function;
}

static unsigned align_of(const Symbol *symbol)
{
    unsigned align = type_is_complete(symbol->type) ? type_align(symbol->type) : 1;
    return symbol->asked_align > align ? symbol->asked_align : align;
}

/* A flexible array's initialiser reaches beyond the type. */
static uint64_t size_of(const Symbol *symbol)
{
    uint64_t size = type_size(symbol->type);
    if (symbol->initializer && type_is_record(symbol->type) && symbol->type->tag->members.count) {
        const Member *last = &VEC_LAST(&symbol->type->tag->members);
        uint64_t stride = type_is_complete(last->type) ? 0 : type_size(last->type->base);
        uint64_t end = last->offset;
        VEC_FOR (item, &symbol->initializer->items)
            end = item->offset + item->size > end ? item->offset + item->size : end;
        if (stride)
            size += (end - last->offset + stride - 1) / stride * stride;
    }
    return size;
}

static IrGlobal *global_of(Lowerer *l, Symbol *symbol)
{
    if (symbol->global)
        return symbol->global;
    Arena *arena = l->module->arena;
    const char *name = symbol->at_file_scope
                           ? arena_format(arena, "%s", link_name(symbol))
                           : arena_format(arena, "%s.%u", symbol->name ? symbol->name : "literal",
                                          l->module->globals.count);
    IrGlobal *global = ir_new_global(l->module, name);
    unsigned qualifiers = type_qualifiers(symbol->type) & ~(unsigned)QUALIFIER_RESTRICT;
    global->size = size_of(symbol);
    global->align = align_of(symbol);
    global->exported = symbol->exported && symbol->defined;
    global->hidden = symbol->is_hidden;
    global->external = !symbol->defined;
    global->constant = symbol->read_only || qualifiers == QUALIFIER_CONST;
    if (symbol->initializer || symbol->faults.count)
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
    if (type_is_variable(symbol->type))
        diag_fail(l->scratch->diag, symbol->loc,
                  "a private copy of a variable-length array is not supported");
    if (!symbol->slot) {
        symbol->slot = ir_alloca(&l->b, type_size(symbol->type), align_of(symbol));
        symbol->slot->loc = symbol->loc;
        if (symbol->starts_zero) {
            IrBuilder entry = {l->b.function, symbol->slot->block, symbol->slot->next, symbol->loc};
            ir_store(&entry, symbol->slot, ir_const(entry.function, type_ir(symbol->type), 0));
        }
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

static void fill_field(uint8_t *bytes, const Member *field, IrBits value)
{
    for (unsigned i = 0, at = field->shift; i < field->width; i++, at++)
        bytes[at / 8] = (uint8_t)((bytes[at / 8] & ~(1U << at % 8)) | (value >> i & 1) << at % 8);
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
        if (item->field) {
            fill_field(bytes + item->offset, item->field, item->value->bits);
            continue;
        }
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

static void need(Lowerer *l, Symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION)
        function_of(l, symbol);
    else
        global_of(l, symbol);
}

static void define(Lowerer *l, const Symbol *symbol)
{
    if (symbol->faults.count) {
        VEC_FOR (fault, &symbol->faults)
            VEC_PUSH(l->scratch, &l->faults, *fault);
        VEC_FOR (used, &symbol->uses)
            need(l, *used);
    } else if (symbol->kind == SYMBOL_FUNCTION) {
        lower_body(l, symbol);
    } else {
        fill_global(l, symbol);
    }
}

static int by_order(const void *left, const void *right)
{
    const Fault *x = *(const Fault *const *)left, *y = *(const Fault *const *)right;
    if (x->order != y->order)
        return x->order < y->order ? -1 : 1;
    return (x->error.loc.line > y->error.loc.line) - (x->error.loc.line < y->error.loc.line);
}

void lower_report(Arena *arena, Faults faults)
{
    VEC(DiagError) errors = {0};
    Map seen = {0};
    qsort(faults.items, faults.count, sizeof(const Fault *), by_order);
    VEC_FOR (fault, &faults) {
        /* A header that is included twice repeats its faults. */
        Loc loc = (*fault)->error.loc;
        const char *key = arena_format(arena, "%s:%u:%u:%s", loc.file ? loc.file->name : "",
                                       loc.line, loc.column, (*fault)->error.text);
        void **slot = map_slot(arena, &seen, key, strlen(key));
        if (!*slot)
            VEC_PUSH(arena, &errors, (*fault)->error);
        *slot = &seen;
    }
    diag_fail_all(arena->diag, errors.items, errors.count);
}

void lower_unit(IrModule *module, const Unit *unit, FpMode fp)
{
    Lowerer l = {.module = module, .scratch = module->scratch, .fp = fp, .faults = unit->faults};
    VEC_FOR (symbol, &unit->symbols)
        if ((*symbol)->exported && (*symbol)->defined)
            need(&l, *symbol);
    for (uint32_t i = 0; i < l.undefined.count; i++)
        define(&l, l.undefined.items[i]);
    if (l.faults.count)
        lower_report(l.scratch, l.faults);
    VEC_FOR (function, &module->functions)
        (*function)->pure &= !ir_libm_has_effect(module, (*function)->name);
    describe_functions(module, unit);
}
