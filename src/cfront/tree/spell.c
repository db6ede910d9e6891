#include "cfront/tree/spell.h"

#include <inttypes.h>
#include <string.h>

const char *spell_basic(TypeKind kind)
{
    static const char *const names[] = {
        [TYPE_VOID] = "void",         [TYPE_FLAG] = "int",
        [TYPE_BOOL] = "bool",         [TYPE_CHAR] = "char",
        [TYPE_SCHAR] = "signed char", [TYPE_UCHAR] = "unsigned char",
        [TYPE_SHORT] = "short",       [TYPE_USHORT] = "unsigned short",
        [TYPE_INT] = "int",           [TYPE_UINT] = "unsigned int",
        [TYPE_LONG] = "long",         [TYPE_ULONG] = "unsigned long",
        [TYPE_LLONG] = "long long",   [TYPE_ULLONG] = "unsigned long long",
        [TYPE_INT128] = "__int128_t", [TYPE_UINT128] = "__uint128_t",
        [TYPE_HALF] = "_Float16",     [TYPE_FLOAT] = "float",
        [TYPE_DOUBLE] = "double",     [TYPE_LDOUBLE] = "long double",
    };
    return names[kind];
}

/* Each is followed by a space. `__restrict` is the spelling that C++ has too. */
static const char *spell_qualifiers(Arena *arena, unsigned qualifiers)
{
    return arena_format(arena, "%s%s%s", qualifiers & QUALIFIER_CONST ? "const " : "",
                        qualifiers & QUALIFIER_VOLATILE ? "volatile " : "",
                        qualifiers & QUALIFIER_RESTRICT ? "__restrict " : "");
}

const char *spell_join(Arena *arena, const Texts *texts, const char *separator)
{
    size_t size = 1;
    VEC_FOR (text, texts)
        size += strlen(separator) + strlen(*text);
    char *joined = ARENA_ARRAY(arena, char, size), *end = joined;
    VEC_FOR (text, texts)
        end = stpcpy(stpcpy(end, text == texts->items ? "" : separator), *text);
    return joined;
}

static const char *spell_params(Speller *speller, const Prototype *prototype)
{
    Texts params = {0};
    VEC_FOR (item, &prototype->params) {
        const Symbol *param = *item;
        const char *name = param->name ? speller->identifier(speller, param->name) : "";
        VEC_PUSH(speller->arena, &params, spell_declaration(speller, param->type, name, true));
    }
    if (prototype->variadic)
        VEC_PUSH(speller->arena, &params, "...");
    if (!params.count)
        return prototype->unspecified ? "" : "void";
    return spell_join(speller->arena, &params, ", ");
}

/* Wraps a declarator in the outermost step of `type`. */
static const char *wrap(Speller *speller, const CType *type, const char *inner)
{
    Arena *arena = speller->arena;
    if (type->kind == TYPE_POINTER) {
        const char *qualifiers = spell_qualifiers(arena, type->qualifiers);
        size_t length = strlen(qualifiers) - (*qualifiers && !*inner);
        return arena_format(arena, "*%.*s%s", (int)length, qualifiers, inner);
    }
    if (*inner == '*')
        inner = arena_format(arena, "(%s)", inner);
    if (type->kind == TYPE_FUNCTION)
        return arena_format(arena, "%s(%s)", inner, spell_params(speller, type->prototype));
    if (type->has_length)
        return arena_format(arena, "%s[%" PRIu64 "]", inner, type->length);
    return arena_format(arena, "%s[%s]", inner, type->variable_length ? "*" : "");
}

const char *spell_declaration(Speller *speller, const CType *type, const char *name, bool by_name)
{
    const char *specifier = speller->specifier(speller, type, by_name);
    while (!specifier) {
        by_name = type->kind != TYPE_ARRAY;
        name = wrap(speller, type, name);
        type = type->base;
        specifier = speller->specifier(speller, type, by_name);
    }
    unsigned qualifiers = type_qualifiers(type);
    if (type->alias && specifier == type->alias->name)
        qualifiers &= ~type_qualifiers(type->alias->type);
    return arena_format(speller->arena, "%s%s%s%s", spell_qualifiers(speller->arena, qualifiers),
                        specifier, *name && *name != '[' ? " " : "", name);
}

static const char *specifier_as_written(Speller *speller, const CType *type, bool by_name)
{
    (void)by_name;
    if (type->alias)
        return type->alias->name;
    if (type->tag && type->tag->spelling)
        return type->tag->spelling;
    if (type->tag)
        return arena_format(speller->arena, "%s %s", type->tag->keyword,
                            type->tag->name ? type->tag->name : "<unnamed>");
    return type->base ? NULL : spell_basic(type->kind);
}

static const char *no_identifier(Speller *speller, const char *name)
{
    (void)speller;
    (void)name;
    return "";
}

const char *spell_named(Arena *arena, const CType *type, const char *name)
{
    return spell_declaration(&(Speller){arena, specifier_as_written, no_identifier}, type, name,
                             true);
}

const char *spell_type(Arena *arena, const CType *type)
{
    return spell_named(arena, type, "");
}
