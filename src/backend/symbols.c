/* Declares the module's functions and defines its data. */
#include "backend/emitter.h"

#include <ctype.h>
#include <string.h>

enum { WORD = 8 };

static void define(Emitter *e, const void *symbol, void *definition)
{
    *map_slot(e->arena, &e->symbols, &symbol, sizeof symbol) = definition;
}

gcc_jit_function *jit_prototype(Emitter *e, const IrFunction *function)
{
    return map_get(&e->symbols, &function, sizeof function);
}

JitValue *jit_function_address(Emitter *e, const IrFunction *function)
{
    JitValue *address = gcc_jit_function_get_address(jit_prototype(e, function), NULL);
    return jit_cast(e, jit_type(e, IR_PTR), address);
}

JitValue *jit_global_address(Emitter *e, const IrGlobal *global)
{
    return jit_address(e, map_get(&e->symbols, &global, sizeof global));
}

/* AArch64's linker gives all local symbols of a section one slot in the GOT, through which GCC
 * reaches whatever another unit may define. So there, units share hidden symbols instead. */
static bool shares_hidden_symbols(const Emitter *e)
{
    return e->units->count > 1 && e->target->arch == ARCH_AARCH64;
}

/* Hidden symbols meet those of other objects in a link. What a module exports tells it apart. */
static const char *module_tag(const Emitter *e)
{
    if (shares_hidden_symbols(e))
        VEC_FOR (unit, e->units)
            VEC_FOR (profile, &unit->profiles)
                if (profile->function->exported)
                    return arena_format(e->arena, "_of_%s", profile->function->name);
    return "";
}

/* A symbol that only this module sees gets a reserved name: its own may not be an identifier, or
 * may be that of a library function that GCC calls. */
static const char *private_name(Emitter *e, const char *name)
{
    char *unique = arena_format(e->arena, "__fj%u_%s%s", e->symbols.count, name, module_tag(e));
    for (char *c = unique; *c; c++)
        if (!isascii(*c) || !isalnum(*c))
            *c = '_';
    return unique;
}

/* What GCC calls a symbol. */
static const char *gcc_name(Emitter *e, const char *name, bool is_defined, bool exported)
{
    if (!is_defined || (exported && !is_shadowing(e->arena, name)))
        return name;
    const char *private = private_name(e, name);
    if (exported)
        emit_stand_in(e, name, private);
    return private;
}

/* Whether GCC must export a symbol that this unit defines. The assembler is told that a private
 * one is local both before GCC's text, for `.comm`, and after it, for `.globl`. */
static bool is_visible(Emitter *e, const char *name, bool exported)
{
    if (exported || e->units->count == 1)
        return exported;
    const char *directive =
        arena_format(e->arena, "\t.%s\t%s\n", shares_hidden_symbols(e) ? "hidden" : "local", name);
    gcc_jit_context_add_top_level_asm(e->context, NULL, directive);
    VEC_PUSH(e->arena, &e->closing_text, directive);
    return true;
}

static bool defines_data(const Emitter *e)
{
    return e->unit == e->units->items;
}

static size_t word_count(const IrGlobal *global)
{
    /* An exported one is reached only through an address that GCC cannot see through. */
    uint64_t size = global->constant || global->exported ? global->size : padded_size(global->size);
    return size ? (size + WORD - 1) / WORD : 1;
}

static JitType *word_type(Emitter *e, const IrGlobal *global)
{
    return jit_type(e, global->relocations.count ? IR_PTR : IR_I64);
}

/* Data is an array of words, in a struct because libgccjit cannot initialise a const array. */
static void declare_global(Emitter *e, const IrGlobal *global)
{
    const char *name = gcc_name(e, global->name, !global->external, global->exported);
    enum gcc_jit_global_kind kind = global->external || !defines_data(e) ? GCC_JIT_GLOBAL_IMPORTED
                                    : is_visible(e, name, global->exported)
                                        ? GCC_JIT_GLOBAL_EXPORTED
                                        : GCC_JIT_GLOBAL_INTERNAL;
    /* What is defined elsewhere may have any size, and GCC must not think that it knows. */
    JitType *words =
        jit_array_type(e, word_type(e, global), global->external ? 0 : word_count(global));
    gcc_jit_field *field = gcc_jit_context_new_field(e->context, NULL, words, "words");
    JitType *type = gcc_jit_struct_as_type(
        gcc_jit_context_new_struct_type(e->context, NULL, "data", 1, &field));
    if (global->constant && !global->external)
        type = gcc_jit_type_get_const(type);
    JitPlace *place = gcc_jit_context_new_global(e->context, NULL, kind, type, name);
    if (global->align > WORD || global->external)
        gcc_jit_lvalue_set_alignment(place, global->align);
    define(e, global, place);
}

static JitValue *relocated(Emitter *e, const IrRelocation *relocation)
{
    JitValue *address = relocation->global ? jit_global_address(e, relocation->global)
                                           : jit_function_address(e, relocation->function);
    JitValue *addend = jit_constant(e, jit_type(e, IR_I64), (uint64_t)relocation->addend);
    return relocation->addend ? jit_offset(e, address, addend) : address;
}

static uint64_t bits_of_word(const IrGlobal *global, size_t index)
{
    uint64_t bits = 0, left = global->size - index * WORD;
    if (global->bytes && index * WORD < global->size)
        memcpy(&bits, global->bytes + index * WORD, left < WORD ? left : WORD);
    return bits;
}

static JitValue *word_of(Emitter *e, const IrGlobal *global, uint64_t bits)
{
    JitType *type = word_type(e, global);
    return global->relocations.count
               ? gcc_jit_context_new_rvalue_from_ptr(e->context, type, (void *)(uintptr_t)bits)
               : jit_constant(e, type, bits);
}

/* Each word costs libgccjit far more than its size, and zeros at the end need not be given. */
static size_t words_to_give(const IrGlobal *global)
{
    size_t least = global->relocations.count ? VEC_LAST(&global->relocations).offset / WORD + 1 : 1;
    size_t count = word_count(global);
    while (count > least && !bits_of_word(global, count - 1))
        count--;
    return count;
}

static void initialise_global(Emitter *e, const IrGlobal *global)
{
    if (!defines_data(e) || (!global->bytes && !global->relocations.count))
        return;
    size_t count = words_to_give(global);
    JitValue **words = ARENA_ARRAY(e->arena, JitValue *, count), *zero = word_of(e, global, 0);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = bits_of_word(global, i);
        words[i] = bits ? word_of(e, global, bits) : zero;
    }
    VEC_FOR (relocation, &global->relocations)
        words[relocation->offset / WORD] = relocated(e, relocation);
    JitValue *array = gcc_jit_context_new_array_constructor(
        e->context, NULL, jit_array_type(e, word_type(e, global), word_count(global)), count,
        words);
    JitPlace *place = map_get(&e->symbols, &global, sizeof global);
    JitType *type =
        gcc_jit_type_unqualified(gcc_jit_rvalue_get_type(gcc_jit_lvalue_as_rvalue(place)));
    gcc_jit_global_set_initializer_rvalue(
        place, gcc_jit_context_new_struct_constructor(e->context, NULL, type, 1, NULL, &array));
}

static void hide(Emitter *e, const char *name)
{
    if (defines_data(e))
        VEC_PUSH(e->arena, &e->closing_text, arena_format(e->arena, "\t.hidden\t%s\n", name));
}

void emit_symbols(Emitter *e, const IrModule *module)
{
    Map own = {0};
    VEC_FOR (profile, &e->unit->profiles)
        *map_slot(e->arena, &own, &profile->function, sizeof(IrFunction *)) = profile;
    VEC_FOR (it, &module->functions) {
        const IrFunction *function = *it;
        const char *name = gcc_name(e, function->name, function->first, function->exported);
        enum gcc_jit_function_kind kind = !map_get(&own, it, sizeof *it) ? GCC_JIT_FUNCTION_IMPORTED
                                          : is_visible(e, name, function->exported)
                                              ? GCC_JIT_FUNCTION_EXPORTED
                                              : GCC_JIT_FUNCTION_INTERNAL;
        define(e, function, emit_prototype(e, function, name, kind));
        if (function->exported && function->hidden)
            hide(e, function->name);
    }
    VEC_FOR (global, &module->globals) {
        declare_global(e, *global);
        if ((*global)->exported && (*global)->hidden)
            hide(e, (*global)->name);
    }
    VEC_FOR (global, &module->globals)
        initialise_global(e, *global);
}
