/* What GCC needs to describe code in the source's terms: places, and the parameters' C types. */
#include "backend/emitter.h"

#include "base/align.h"
#include "base/names.h"

#include <foldjit.h>
#include <limits.h>

/* Pointers within pointers or structs are followed this far, and are `void *` from there on. */
enum { MOST_POINTERS = 2, MOST_MEMBERS = 256 };

gcc_jit_location *jit_location(Emitter *e, Loc loc)
{
    int key[] = {source_table_find(e->sources, loc), (int)loc.line};
    if (key[0] < 0 || loc.line > INT_MAX)
        return NULL;
    /* libgccjit searches a list for each one, so they are shared. */
    void **slot = map_slot(e->arena, &e->locations, key, sizeof key);
    if (!*slot)
        *slot = gcc_jit_context_new_location(e->context, arena_format(e->arena, "%d", key[0]),
                                             key[1], 0);
    return *slot;
}

void jit_move_to(Emitter *e, Loc loc)
{
    gcc_jit_location *location = jit_location(e, loc);
    e->location = location ? location : e->location;
}

static bool is_signed(const fj_ctype *type)
{
    return type->kind == FJ_KIND_SIGNED || (type->kind == FJ_KIND_CHAR && CHAR_MIN < 0);
}

static JitType *object_type(Emitter *e, const fj_ctype *type, unsigned pointers);

static JitType *pointer_to(Emitter *e, const fj_ctype *target, unsigned pointers)
{
    /* Rows of a length that is not constant are shown flat. */
    while (target->kind == FJ_KIND_ARRAY && !target->size)
        target = target->element;
    JitType *type = pointers < MOST_POINTERS ? object_type(e, target, pointers + 1) : NULL;
    return type ? jit_pointer_type(e, type)
                : gcc_jit_context_get_type(e->context, GCC_JIT_TYPE_VOID_PTR);
}

/* libgccjit lays the members out itself, so they must lie where it would put them. */
static JitType *struct_type(Emitter *e, const fj_ctype *type, unsigned pointers)
{
    if (!type->member_count || type->member_count > MOST_MEMBERS)
        return NULL;
    gcc_jit_field **fields = ARENA_ARRAY(e->arena, gcc_jit_field *, type->member_count);
    size_t end = 0, most = 1;
    for (size_t i = 0; i < type->member_count; i++) {
        const fj_field *member = &type->members[i];
        const fj_ctype *item = member->type;
        while (item->kind == FJ_KIND_ARRAY)
            item = item->element;
        size_t align = item->member_count ? item->align : item->size;
        JitType *own = object_type(e, member->type, pointers);
        if (!own || member->offset != align_up(end, align))
            return NULL;
        fields[i] = gcc_jit_context_new_field(e->context, NULL, own, member->name);
        end = member->offset + member->type->size;
        most = align > most ? align : most;
    }
    if (type->align != most || type->size != align_up(end, most))
        return NULL;
    const char *name = strrchr(type->spelling, ' ');
    return gcc_jit_struct_as_type(gcc_jit_context_new_struct_type(
        e->context, NULL, name ? name + 1 : type->spelling, (int)type->member_count, fields));
}

static JitType *make_type(Emitter *e, const fj_ctype *type, unsigned pointers)
{
    switch (type->kind) {
    case FJ_KIND_BOOL:
        return jit_type(e, IR_I1);
    case FJ_KIND_CHAR:
        return gcc_jit_context_get_type(e->context, GCC_JIT_TYPE_CHAR);
    case FJ_KIND_SIGNED:
    case FJ_KIND_UNSIGNED:
        return jit_int_type(e, type->size, is_signed(type));
    case FJ_KIND_FLOAT:
        if (type->size > sizeof(double))
            return gcc_jit_context_get_type(e->context, GCC_JIT_TYPE_LONG_DOUBLE);
        return jit_type(e, type->size == 2 ? IR_F16 : type->size == 4 ? IR_F32 : IR_F64);
    case FJ_KIND_POINTER:
        return pointer_to(e, type->element, pointers);
    case FJ_KIND_ARRAY: {
        JitType *element = object_type(e, type->element, pointers);
        return element ? jit_array_type(e, element, type->size / type->element->size) : NULL;
    }
    case FJ_KIND_STRUCT:
    case FJ_KIND_COMPLEX:
        return struct_type(e, type, pointers);
    default:
        return NULL;
    }
}

/* NULL for one that cannot be shown. */
static JitType *object_type(Emitter *e, const fj_ctype *type, unsigned pointers)
{
    if (!type->size || type->size > INT_MAX)
        return NULL;
    const uintptr_t key[] = {(uintptr_t)type, pointers};
    void *known = map_get(&e->source_types, key, sizeof key);
    if (!known) {
        JitType *made = make_type(e, type, pointers);
        known = *map_slot(e->arena, &e->source_types, key, sizeof key) = made ? (void *)made : e;
    }
    return known == e ? NULL : known;
}

gcc_jit_param *jit_parameter(Emitter *e, const IrParam *param, JitType *passed)
{
    const fj_ctype *type = param->declared && !param->shape ? param->declared->type : NULL;
    if (type && type->kind == FJ_KIND_POINTER)
        passed = pointer_to(e, type->element, 0);
    else if (type && is_signed(type))
        passed = jit_int_type(e, type->size < 4 ? 4 : type->size, true);
    /* A half travels as a float, and would be shown as one. */
    bool is_named = name_is_identifier(param->name) && param->type != IR_F16;
    return gcc_jit_context_new_param(e->context, NULL, passed, is_named ? param->name : "param");
}
