#include "cfront/tree/type.h"

#include "cfront/tree/tree.h"

#include <limits.h>

#define BASIC(name, ir, is_signed) [TYPE_##name] = {{.kind = TYPE_##name}, ir, is_signed}

static const struct {
    CType type;
    IrType ir;
    bool is_signed;
} basics[] = {
    BASIC(VOID, IR_VOID, false),  BASIC(FLAG, IR_I1, false),
    BASIC(BOOL, IR_I8, false),    BASIC(CHAR, IR_I8, CHAR_MIN < 0),
    BASIC(SCHAR, IR_I8, true),    BASIC(UCHAR, IR_I8, false),
    BASIC(SHORT, IR_I16, true),   BASIC(USHORT, IR_I16, false),
    BASIC(INT, IR_I32, true),     BASIC(UINT, IR_I32, false),
    BASIC(LONG, IR_I64, true),    BASIC(ULONG, IR_I64, false),
    BASIC(LLONG, IR_I64, true),   BASIC(ULLONG, IR_I64, false),
    BASIC(INT128, IR_I128, true), BASIC(UINT128, IR_I128, false),
    BASIC(HALF, IR_F16, false),   BASIC(FLOAT, IR_F32, false),
    BASIC(DOUBLE, IR_F64, false), BASIC(LDOUBLE, IR_LONG_DOUBLE, false),
};

const CType *type_basic(TypeKind kind)
{
    return &basics[kind].type;
}

/* Nothing writes to these tags. */
#define COMPLEX(name, part, text, bytes)                                                           \
    static const CType name;                                                                       \
    static Member name##_parts[] = {{.type = &basics[part].type},                                  \
                                    {.type = &basics[part].type, .offset = (bytes)}};              \
    static Tag name##_tag = {.keyword = "struct",                                                  \
                             .type = &(name),                                                      \
                             .complete = true,                                                     \
                             .members = {name##_parts, 2, 2},                                      \
                             .size = 2 * (bytes),                                                  \
                             .align = (bytes),                                                     \
                             .has_float = true,                                                    \
                             .spelling = (text),                                                   \
                             .is_complex = true};                                                  \
    static const CType name = {.kind = TYPE_STRUCT, .tag = &name##_tag}

COMPLEX(complex_float, TYPE_FLOAT, "float _Complex", 4);
COMPLEX(complex_double, TYPE_DOUBLE, "double _Complex", 8);
COMPLEX(complex_long, TYPE_LDOUBLE, "long double _Complex", 16);

const CType *type_complex(TypeKind part)
{
    return part == TYPE_FLOAT    ? &complex_float
           : part == TYPE_DOUBLE ? &complex_double
                                 : &complex_long;
}

CType *type_copy(Arena *arena, const CType *type)
{
    return arena_copy(arena, type, sizeof *type);
}

static CType *derive(Arena *arena, TypeKind kind, const CType *base)
{
    return type_copy(arena, &(CType){.kind = kind, .base = base, .depth = type_depth(base) + 1});
}

const CType *type_pointer(Arena *arena, const CType *base)
{
    return derive(arena, TYPE_POINTER, base);
}

CType *type_array(Arena *arena, const CType *element)
{
    return derive(arena, TYPE_ARRAY, element);
}

const CType *type_sized_array(Arena *arena, const CType *element, uint64_t length, Loc loc)
{
    if (length > SIZE_LIMIT || (IrBits)length * type_size(element) > SIZE_LIMIT)
        diag_fail(arena->diag, loc, "the array is too large");
    CType *array = type_array(arena, element);
    array->has_length = true;
    array->length = length;
    return array;
}

const CType *type_function(Arena *arena, const CType *result, const Prototype *prototype)
{
    CType *function = derive(arena, TYPE_FUNCTION, result);
    function->prototype = prototype;
    VEC_FOR (param, &prototype->params)
        if (type_depth((*param)->type) >= function->depth)
            function->depth = type_depth((*param)->type) + 1;
    return function;
}

const CType *type_opaque(Arena *arena, const char *spelling, const char *refusal, uint64_t size,
                         unsigned align)
{
    Tag *tag = ARENA_NEW(arena, Tag);
    *tag = (Tag){.keyword = "struct",
                 .spelling = spelling,
                 .refusal = refusal,
                 .complete = size > 0,
                 .size = size,
                 .align = size ? align : 1,
                 .unnatural = true};
    return tag->type = type_copy(arena, &(CType){.kind = TYPE_STRUCT, .tag = tag});
}

const CType *type_of_member(Arena *arena, const Member *member)
{
    if (!member->is_bit_field)
        return member->type;
    CType *type = type_copy(arena, member->type);
    type->field = member;
    if (type->kind != TYPE_BOOL && member->width < ir_bits(type_ir(type)))
        type->width = member->width;
    return type;
}

const CType *type_qualified(Arena *arena, const CType *type, unsigned qualifiers)
{
    if (!(qualifiers & ~type->qualifiers) || type->kind == TYPE_FUNCTION)
        return type;
    CType *copy = type_copy(arena, type);
    if (type->kind == TYPE_ARRAY)
        copy->base = type_qualified(arena, type->base, qualifiers);
    else
        copy->qualifiers |= qualifiers;
    return copy;
}

const CType *type_unqualified(Arena *arena, const CType *type)
{
    if (!type->qualifiers && !type->field)
        return type;
    CType *copy = type_copy(arena, type);
    copy->field = NULL;
    copy->qualifiers = 0;
    if (copy->alias && copy->alias->type->qualifiers)
        copy->alias = NULL;
    return copy;
}

unsigned type_qualifiers(const CType *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    return type->qualifiers;
}

bool type_is_signed(const CType *type)
{
    return type_is_integer(type) && basics[type->kind].is_signed;
}

bool type_is_complete(const CType *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->has_length || type->variable_length;
    return type_is_record(type) ? type->tag->complete : type_is_scalar(type);
}

bool type_is_variable(const CType *type)
{
    for (; type->kind == TYPE_ARRAY; type = type->base)
        if (type->variable_length)
            return true;
    return false;
}

uint64_t type_size(const CType *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length * type_size(type->base);
    if (type_is_record(type))
        return type->tag->size;
    return type_is_scalar(type) ? ir_size(type_ir(type)) : 1;
}

unsigned type_align(const CType *type)
{
    if (type->align)
        return type->align;
    if (type->kind == TYPE_ARRAY)
        return type_align(type->base);
    return type_is_record(type) ? type->tag->align : (unsigned)type_size(type);
}

unsigned type_depth(const CType *type)
{
    return type_is_record(type) ? type->tag->depth : type->depth;
}

IrType type_ir(const CType *type)
{
    return type->kind < COUNT_OF(basics) ? basics[type->kind].ir : IR_PTR;
}

const CType *type_promoted(const CType *type)
{
    if (!type->width)
        return type_basic(type->kind < TYPE_INT ? TYPE_INT : type->kind);
    /* gcc computes with a wider bit-field in just its own width. */
    if (type->width > 32)
        return type;
    return type_basic(type->width < 32 || type_is_signed(type) ? TYPE_INT : TYPE_UINT);
}

static unsigned precision(const CType *type)
{
    return type->width ? type->width : ir_bits(type_ir(type));
}

const CType *type_common(const CType *x, const CType *y)
{
    x = type_promoted(x);
    y = type_promoted(y);
    const CType *high = x->kind > y->kind ? x : y, *low = x->kind > y->kind ? y : x;
    if (type_is_integer(high) && (x->width || y->width)) {
        if (precision(x) == precision(y))
            return type_is_signed(x) ? y : x;
        return precision(x) > precision(y) ? x : y;
    }
    /* The one pair in which the higher rank cannot hold every value of the lower. */
    if (high->kind == TYPE_LLONG && low->kind == TYPE_ULONG)
        return type_basic(TYPE_ULLONG);
    return high;
}

static bool prototypes_compatible(const Prototype *x, const Prototype *y)
{
    if (x == y || x->unspecified || y->unspecified)
        return true;
    if (x->variadic != y->variadic || x->params.count != y->params.count)
        return false;
    for (uint32_t i = 0; i < x->params.count; i++)
        if (!type_compatible_unqualified(x->params.items[i]->type, y->params.items[i]->type))
            return false;
    return true;
}

bool type_compatible_unqualified(const CType *x, const CType *y)
{
    if (x->kind != y->kind || (x->tag && y->tag && x->tag != y->tag))
        return false;
    if (x->has_length && y->has_length && x->length != y->length)
        return false;
    if (x->prototype && !prototypes_compatible(x->prototype, y->prototype))
        return false;
    return !x->base || type_compatible(x->base, y->base);
}

bool type_compatible(const CType *x, const CType *y)
{
    return x->qualifiers == y->qualifiers && type_compatible_unqualified(x, y);
}
