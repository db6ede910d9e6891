/* Spelling a prototype first declares whatever it mentions, so each type comes before its uses and
 * types that nothing exported needs are left out. */
#include "cfront/header.h"

#include "base/names.h"
#include "cfront/tree/expr.h"
#include "cfront/tree/spell.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Speller speller; /* first, so that its callbacks can find the writer */
    Texts types;
    Map announced, defined; /* tags and typedefs, by address */
    Map tag_names;          /* for tags that had none */
    const char *unit_name;
    VEC(const Tag *) wanted; /* met behind a pointer, and defined once the prototype is done */
} Writer;

/* What the three standard headers that the output includes declare. */
static const char *const standard_names[] = {
    "size_t",       "ptrdiff_t",     "wchar_t",         "max_align_t",
    "intptr_t",     "uintptr_t",     "intmax_t",        "uintmax_t",
    "int8_t",       "uint8_t",       "int[136][246]_t", "uint[136][246]_t",
    "int_least*_t", "uint_least*_t", "int_fast*_t",     "uint_fast*_t",
};

/* Keywords of C++, and macros of those headers, that C code may use as names. */
static const char *const reserved_names[] = {
    "alignas",  "alignof",       "and",         "and_eq",    "bitand",    "bitor",
    "bool",     "catch",         "char8_t",     "char16_t",  "char32_t",  "class",
    "compl",    "concept",       "const_cast",  "consteval", "constexpr", "constinit",
    "co_await", "co_return",     "co_yield",    "decltype",  "delete",    "dynamic_cast",
    "explicit", "export",        "false",       "friend",    "mutable",   "namespace",
    "new",      "noexcept",      "not",         "not_eq",    "nullptr",   "operator",
    "or",       "or_eq",         "private",     "protected", "public",    "reinterpret_cast",
    "requires", "static_assert", "static_cast", "template",  "this",      "thread_local",
    "throw",    "true",          "try",         "typeid",    "typename",  "using",
    "virtual",  "xor",           "xor_eq",
};

static bool is_taken(const char *name)
{
    return names_match(reserved_names, COUNT_OF(reserved_names), name) ||
           names_match(standard_names, COUNT_OF(standard_names), name);
}

static const char *safe_name(Speller *speller, const char *name)
{
    return is_taken(name) ? arena_format(speller->arena, "%s_", name) : name;
}

/* Marks `key` in the set, and returns whether it is new there. */
static bool is_first_time(Writer *w, Map *set, const void *key)
{
    void **slot = map_slot(w->speller.arena, set, &key, sizeof key);
    bool is_new = !*slot;
    *slot = w;
    return is_new;
}

static void add_type(Writer *w, const char *text)
{
    VEC_PUSH(w->speller.arena, &w->types, text);
}

static const char *layout_attributes(Arena *arena, bool packed, unsigned align)
{
    return arena_format(arena, "%s%s", packed ? " __attribute__((packed))" : "",
                        align ? arena_format(arena, " __attribute__((aligned(%u)))", align) : "");
}

static const char *enumerator_line(Writer *w, const Symbol *enumerator)
{
    Arena *arena = w->speller.arena;
    const char *name = safe_name(&w->speller, enumerator->name);
    IrSigned value = expr_integer_value(enumerator->constant);
    if (value == INT64_MIN)
        return arena_format(arena, "%s = INT64_MIN,", name);
    if (value > INT64_MAX)
        return arena_format(arena, "%s = %" PRIu64 "u,", name, (uint64_t)value);
    return arena_format(arena, "%s = %" PRId64 ",", name, (int64_t)value);
}

static const char *indented(Arena *arena, const char *text)
{
    char *out = ARENA_ARRAY(arena, char, sizeof "    " * strlen(text) + 1), *end = out;
    for (; *text; text++)
        end += sprintf(end, *text == '\n' ? "%c    " : "%c", *text);
    return out;
}

static const char *tag_definition(Writer *w, const Tag *tag, const char *name);

static const char *member_line(Writer *w, const Member *member)
{
    Arena *arena = w->speller.arena;
    const char *name = member->name ? safe_name(&w->speller, member->name) : "";
    const char *text = member->name || member->is_bit_field
                           ? spell_declaration(&w->speller, member->type, name, false)
                           : tag_definition(w, member->type->tag, NULL);
    if (member->is_bit_field)
        text = arena_format(arena, "%s : %u", text, member->width);
    return arena_format(arena, "%s%s;", text,
                        layout_attributes(arena, member->packed, member->asked_align));
}

static const char *tag_definition(Writer *w, const Tag *tag, const char *name)
{
    Arena *arena = w->speller.arena;
    Texts lines = {0};
    VEC_FOR (enumerator, &tag->enumerators)
        VEC_PUSH(arena, &lines, enumerator_line(w, *enumerator));
    VEC_FOR (member, &tag->members)
        VEC_PUSH(arena, &lines, member_line(w, member));
    const char *body = indented(arena, spell_join(arena, &lines, "\n"));
    return arena_format(arena, "%s %s%s{\n    %s\n}%s", tag->keyword, name ? name : "",
                        name ? " " : "", body,
                        layout_attributes(arena, tag->packed, tag->asked_align));
}

/* A tag without a name takes its typedef's, or else the unit's and a number. */
static const char *tag_name(Writer *w, const Tag *tag, const char *hint)
{
    if (tag->name)
        return safe_name(&w->speller, tag->name);
    Arena *arena = w->speller.arena;
    void **slot = map_slot(arena, &w->tag_names, &tag, sizeof tag);
    if (!*slot)
        *slot = hint ? arena_format(arena, "%s_tag", hint)
                     : arena_format(arena, "%s_type%u", w->unit_name, w->tag_names.count);
    return *slot;
}

static void define_tag(Writer *w, const Tag *tag)
{
    if (!tag->complete || !is_first_time(w, &w->defined, tag))
        return;
    is_first_time(w, &w->announced, tag);
    const char *definition = tag_definition(w, tag, tag_name(w, tag, NULL));
    Arena *arena = w->speller.arena;
    add_type(w, tag->packing
                    ? arena_format(arena, "#pragma pack(push, %u)\n%s;\n#pragma pack(pop)\n",
                                   tag->packing, definition)
                    : arena_format(arena, "%s;\n", definition));
}

/* Where only a name is needed the definition waits, as it may need what is being defined now. */
static void need_tag(Writer *w, const Tag *tag, bool by_name)
{
    Arena *arena = w->speller.arena;
    if (!type_is_record(tag->type) || (!by_name && tag->complete)) {
        define_tag(w, tag);
    } else if (is_first_time(w, &w->announced, tag)) {
        add_type(w, arena_format(arena, "%s %s;\n", tag->keyword, tag_name(w, tag, NULL)));
        if (!tag->in_system_header)
            VEC_PUSH(arena, &w->wanted, tag);
    }
}

static void define_typedef(Writer *w, const Symbol *alias)
{
    Speller *speller = &w->speller;
    if (is_first_time(w, &w->announced, alias) && alias->type->tag)
        tag_name(w, alias->type->tag, alias->name);
    if (map_get(&w->defined, &alias, sizeof alias))
        return;
    const char *text =
        spell_declaration(speller, alias->type, safe_name(speller, alias->name), true);
    if (is_first_time(w, &w->defined, alias))
        add_type(w, arena_format(speller->arena, "typedef %s%s;\n", text,
                                 layout_attributes(speller->arena, false, alias->type->align)));
}

static const char *specifier_of(Speller *speller, const CType *type, bool by_name)
{
    Writer *w = (Writer *)speller;
    const Symbol *alias = type->alias;
    if (alias && names_match(standard_names, COUNT_OF(standard_names), alias->name) &&
        alias->in_system_header)
        return alias->name;
    /* The unit's own `size_t` or `bool` cannot be declared again, so it is spelled out.
     * So are the system's names, whose headers may come before this one. */
    if (alias && (is_taken(alias->name) || alias->in_system_header) && !type->align)
        alias = NULL;
    if (alias)
        define_typedef(w, alias);
    if (type->tag && !type->tag->spelling)
        need_tag(w, type->tag, by_name);
    if (alias)
        return safe_name(speller, alias->name);
    if (type->tag && type->tag->spelling)
        return type->tag->spelling;
    if (type->tag)
        return arena_format(speller->arena, "%s %s", type->tag->keyword,
                            tag_name(w, type->tag, NULL));
    /* C++ has no rows of variable length, and any pointer converts to this. */
    if (type_is_variable(type))
        return "void";
    return type->base ? NULL : spell_basic(type->kind);
}

static bool is_exported_function(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_FUNCTION && symbol->exported && symbol->defined;
}

/* Sources may share a name, but two that are linked together cannot share a function. */
static const char *name_of_unit(const Unit *unit)
{
    VEC_FOR (symbol, &unit->symbols)
        if (is_exported_function(*symbol))
            return (*symbol)->name;
    return "empty";
}

/* A function with a name that C++ has taken is declared under another, for the same symbol. */
static const char *prototype_of(Writer *w, const Symbol *function)
{
    const char *name = safe_name(&w->speller, function->name);
    const char *text = spell_declaration(&w->speller, function->type, name, true);
    const char *symbol = function->link_name ? function->link_name : function->name;
    return name == symbol ? text
                          : arena_format(w->speller.arena, "%s __asm__(\"%s\")", text, symbol);
}

void header_write(Arena *arena, FILE *out, const Unit *unit)
{
    Writer w = {.speller = {arena, specifier_of, safe_name}, .unit_name = name_of_unit(unit)};
    Texts prototypes = {0};
    VEC_FOR (symbol, &unit->symbols)
        if (is_exported_function(*symbol))
            VEC_PUSH(arena, &prototypes, prototype_of(&w, *symbol));
    while (w.wanted.count)
        define_tag(&w, VEC_POP(&w.wanted));

    const char *guard = arena_format(arena, "FOLDJIT_KERNEL_%s_H", w.unit_name);
    fprintf(out, "/* Written by foldjit. */\n#ifndef %s\n#define %s\n\n", guard, guard);
    fputs("#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n", out);
    fputs("#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n", out);
    VEC_FOR (text, &w.types)
        fprintf(out, "%s\n", *text);
    VEC_FOR (text, &prototypes)
        fprintf(out, "%s;\n", *text);
    fputs("\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n", out);
}
