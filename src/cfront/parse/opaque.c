/* The types of gcc that foldjit cannot compute with. Headers declare them freely, so each is a
 * struct without members that is refused where a value of it is used. */
#include "cfront/parse/parser.h"

#include "cfront/tree/spell.h"

#include <string.h>

enum { LARGEST_FIXED_ALIGN = 16 };

const CType *opaque_type(Parser *p, const char *spelling, const char *refusal, uint64_t size)
{
    /* A typedef in the spelling may mean another type in another scope. */
    const char *key = arena_format(p->arena, "%u %s", (unsigned)size, spelling);
    void **slot = map_slot(p->arena, &p->opaque_types, key, strlen(key));
    if (!refusal)
        refusal = arena_format(p->arena, "'%s' is not supported", spelling);
    if (!*slot)
        *slot = (void *)type_opaque(p->arena, spelling, refusal, size, (unsigned)size);
    return *slot;
}

static void declare_name(Parser *p, const char *name, const CType *type)
{
    scope_declare(p, scope_new_symbol(p, SYMBOL_TYPEDEF, name, type, NO_LOC));
}

static const CType *va_list_type(Parser *p)
{
    const char *refusal = "reading variable arguments is not supported";
#ifdef __aarch64__
    return type_opaque(p->arena, "__builtin_va_list", refusal, 32, 8);
#else
    const CType *state =
        type_opaque(p->arena, "__typeof__(**(__builtin_va_list *)0)", refusal, 24, 8);
    return type_sized_array(p->arena, state, 1, NO_LOC);
#endif
}

void opaque_declare_names(Parser *p)
{
    static const struct {
        const char *name, *spelling;
        unsigned size;
    } refused[] = {
        {"_Float128", "_Float128", 16},
        {"__float128", "_Float128", 16},
        {"__bf16", "__bf16", 2},
        {"__fp16", "__fp16", 2},
        {"_Decimal32", "_Decimal32", 4},
        {"_Decimal64", "_Decimal64", 8},
        {"_Decimal128", "_Decimal128", 16},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        declare_name(p, refused[i].name,
                     opaque_type(p, refused[i].spelling, NULL, refused[i].size));
    declare_name(p, "__builtin_va_list", va_list_type(p));
    declare_name(p, "_Float32", type_basic(TYPE_FLOAT));
    declare_name(p, "_Float64", type_basic(TYPE_DOUBLE));
    declare_name(p, "_Float32x", type_basic(TYPE_DOUBLE));
    declare_name(p, "_Float64x", type_basic(TYPE_LDOUBLE));
}

const CType *opaque_atomic(Parser *p, const CType *type)
{
    const char *spelling = arena_format(p->arena, "_Atomic(%s)", spell_type(p->arena, type));
    return opaque_type(p, spelling, "'_Atomic' is not supported",
                       type_is_scalar(type) ? type_size(type) : 0);
}

static const CType *resized(Parser *p, const CType *type, unsigned size, Loc loc)
{
    if (type_is_integer(type) && !type->tag)
        for (TypeKind kind = TYPE_SCHAR; kind <= TYPE_UINT128; kind++)
            if (type_size(type_basic(kind)) == size &&
                type_is_signed(type_basic(kind)) == type_is_signed(type))
                return type_qualified(p->arena, type_basic(kind), type->qualifiers);
    REFUSE_AT(p, loc, "the attribute 'mode' is not supported on '%s'", spell_type(p->arena, type));
}

const CType *opaque_apply(Parser *p, const CType *type, Attributes *attributes, Loc loc)
{
    if (attributes->mode)
        type = resized(p, type, attributes->mode, loc);
    uint64_t size = attributes->vector_size;
    attributes->mode = attributes->vector_size = 0;
    if (!size)
        return type;
    const char *spelling = arena_format(p->arena, "%s __attribute__((vector_size(%u)))",
                                        spell_type(p->arena, type), (unsigned)size);
    /* The alignment of a longer one depends on gcc's options. */
    bool is_known = size <= LARGEST_FIXED_ALIGN && !(size & (size - 1));
    return opaque_type(p, spelling, "vector types are not supported", is_known ? size : 0);
}
