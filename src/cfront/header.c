/* Spelling a prototype first declares whatever it mentions, so each type comes before its uses and
 * types that nothing exported needs are left out. */
#include "cfront/header.h"

#include "cfront/tree/expr.h"
#include "cfront/tree/spell.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

typedef VEC(const char *) Lines;

typedef struct {
    Speller speller; /* first, so that its callbacks can find the writer */
    Lines types;
    Map announced, defined; /* tags and typedefs, by address */
    Map tag_names;          /* for tags that had none */
    const char *prefix;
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

static bool is_among(const char *name, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

static const char *safe_name(Speller *speller, const char *name)
{
    bool reserved = is_among(name, reserved_names, COUNT_OF(reserved_names));
    return reserved ? arena_format(speller->arena, "%s_", name) : name;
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

static const char *indented(Arena *arena, const Lines *lines)
{
    size_t size = 1;
    VEC_FOR (line, lines)
        size += strlen(*line) + sizeof "    ";
    char *text = ARENA_ARRAY(arena, char, size), *end = text;
    VEC_FOR (line, lines)
        end += sprintf(end, "    %s\n", *line);
    return text;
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

/* Indents the later lines of a member whose own struct is spelled within it. */
static const char *nested_text(Arena *arena, const char *text)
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
    const char *text = member->name
                           ? spell_declaration(&w->speller, member->type,
                                               safe_name(&w->speller, member->name), false)
                           : nested_text(arena, tag_definition(w, member->type->tag, NULL));
    return arena_format(arena, "%s%s;", text,
                        layout_attributes(arena, member->packed, member->asked_align));
}

static const char *tag_definition(Writer *w, const Tag *tag, const char *name)
{
    Arena *arena = w->speller.arena;
    Lines lines = {0};
    VEC_FOR (enumerator, &tag->enumerators)
        VEC_PUSH(arena, &lines, enumerator_line(w, *enumerator));
    VEC_FOR (member, &tag->members)
        VEC_PUSH(arena, &lines, member_line(w, member));
    return arena_format(arena, "%s %s%s{\n%s}%s", tag->keyword, name ? name : "", name ? " " : "",
                        indented(arena, &lines),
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
                     : arena_format(arena, "%s_type%u", w->prefix, w->tag_names.count);
    return *slot;
}

static void define_tag(Writer *w, const Tag *tag)
{
    if (!tag->complete || !is_first_time(w, &w->defined, tag))
        return;
    is_first_time(w, &w->announced, tag);
    const char *definition = tag_definition(w, tag, tag_name(w, tag, NULL));
    add_type(w, arena_format(w->speller.arena, "%s;\n", definition));
}

/* Where only a name is needed the definition waits, as it may need what is being defined now. */
static void need_tag(Writer *w, const Tag *tag, bool by_name)
{
    Arena *arena = w->speller.arena;
    if (!type_is_record(tag->type) || (!by_name && tag->complete)) {
        define_tag(w, tag);
    } else if (is_first_time(w, &w->announced, tag)) {
        add_type(w, arena_format(arena, "%s %s;\n", tag->keyword, tag_name(w, tag, NULL)));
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
    if (alias && is_among(alias->name, standard_names, COUNT_OF(standard_names)))
        return alias->name;
    if (alias)
        define_typedef(w, alias);
    if (type->tag)
        need_tag(w, type->tag, by_name);
    if (alias)
        return safe_name(speller, alias->name);
    if (type->tag)
        return arena_format(speller->arena, "%s %s", type->tag->keyword,
                            tag_name(w, type->tag, NULL));
    /* C++ has no rows of variable length, and any pointer converts to this. */
    if (type_is_variable(type))
        return "void";
    return type->base ? NULL : spell_basic(type->kind);
}

/* The file's own name without its folder and extension, as an identifier. */
static char *identifier_for(Arena *arena, const char *path, int (*convert)(int))
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *text = arena_format(arena, "foldjit_%.*s", (int)strcspn(name, "."), name);
    for (char *c = text; *c; c++)
        *c = (char)(*c > 0 && isalnum(*c) ? convert(*c) : '_');
    return text;
}

void header_write(Arena *arena, FILE *out, const Unit *unit, const SourceFile *source)
{
    Writer w = {.speller = {arena, specifier_of, safe_name},
                .prefix = identifier_for(arena, source->name, tolower)};
    Lines prototypes = {0};
    const char *guard = identifier_for(arena, source->name, toupper);
    VEC_FOR (item, &unit->symbols) {
        const Symbol *symbol = *item;
        if (symbol->kind != SYMBOL_FUNCTION || !symbol->exported || !symbol->defined)
            continue;
        /* Sources may share a name, but their headers cannot share a function. */
        if (!prototypes.count)
            guard = arena_format(arena, "%s_%s", guard, symbol->name);
        VEC_PUSH(arena, &prototypes,
                 spell_declaration(&w.speller, symbol->type, symbol->name, true));
    }
    while (w.wanted.count)
        define_tag(&w, VEC_POP(&w.wanted));

    fprintf(out, "/* Written by foldjit. */\n#ifndef %s_H\n#define %s_H\n\n", guard, guard);
    fputs("#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n", out);
    fputs("#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n", out);
    VEC_FOR (text, &w.types)
        fprintf(out, "%s\n", *text);
    VEC_FOR (text, &prototypes)
        fprintf(out, "%s;\n", *text);
    fputs("\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n", out);
}
