/* GNU attributes and _Alignas. One that is not listed here is refused, as it may change the layout
 * or the meaning of the code. */
#include "base/names.h"
#include "cfront/parse/parse.h"
#include "cfront/parse/parser.h"

#include <string.h>

enum { DEFAULT_ALIGN = 16, ALIGN_LIMIT = 4096 };

/* Promises and hints that no result depends on. */
static const char *const harmless[] = {
    "access",
    "alloc_align",
    "alloc_size",
    "artificial",
    "assume_aligned",
    "cold",
    "const",
    "deprecated",
    "fallthrough",
    "flatten",
    "format",
    "gnu_inline",
    "hot",
    "leaf",
    "malloc",
    "may_alias",
    "maybe_unused",
    "no_instrument_function",
    "no_sanitize",
    "no_sanitize_address",
    "noclone",
    "nodiscard",
    "nonnull",
    "nonstring",
    "noreturn",
    "nothrow",
    "pure",
    "returns_nonnull",
    "target",
    "target_clones",
    "unused",
    "used",
    "visibility",
    "warn_unused_result",
};

static void ask_alignment(Parser *p, Attributes *attributes, IrSigned align, Loc loc)
{
    if (align < 0 || align > ALIGN_LIMIT || align & (align - 1))
        FAIL_AT(p, loc, "an alignment must be a power of two, up to %d", ALIGN_LIMIT);
    if (align > attributes->align)
        attributes->align = (unsigned)align;
}

/* alignment: (type-name | constant) ")" */
static void parse_alignment(Parser *p, Attributes *attributes)
{
    Loc loc = p->token->loc;
    IrSigned align = starts_type(p, p->token)
                         ? type_align(parse_type_name(p))
                         : expr_integer_value(parse_constant(p, "an alignment"));
    ask_alignment(p, attributes, align, loc);
    cursor_expect(p, ")");
}

static const char *without_underscores(Arena *arena, const char *name)
{
    size_t length = strlen(name);
    if (length > 4 && strncmp(name, "__", 2) == 0 && strcmp(name + length - 2, "__") == 0)
        return arena_string(arena, name + 2, length - 4);
    return name;
}

static bool is_harmless(const char *name)
{
    return names_match(harmless, COUNT_OF(harmless), name);
}

bool parse_knows_attribute(Arena *arena, const char *name)
{
    static const char *const honoured[] = {"aligned", "packed", "always_inline", "noinline",
                                           "noipa"};
    name = without_underscores(arena, name);
    return names_match(honoured, COUNT_OF(honoured), name) || is_harmless(name);
}

/* attribute: name ["(" tokens ")"] */
static void parse_attribute(Parser *p, Attributes *attributes)
{
    const Token *token = cursor_next(p);
    const char *name = without_underscores(p->arena, token->text);
    if (strcmp(name, "aligned") == 0) {
        if (cursor_accept(p, "("))
            parse_alignment(p, attributes);
        else
            ask_alignment(p, attributes, DEFAULT_ALIGN, token->loc);
    } else if (strcmp(name, "packed") == 0) {
        attributes->packed = true;
    } else if (strcmp(name, "always_inline") == 0) {
        attributes->always_inline = true;
    } else if (strcmp(name, "noinline") == 0 || strcmp(name, "noipa") == 0) {
        attributes->never_inline = true;
    } else if (!is_harmless(name)) {
        FAIL_AT(p, token->loc, "the attribute '%s' is not supported", name);
    } else if (cursor_at(p, "(")) {
        cursor_skip_group(p);
    }
}

/* attribute-list: "(" [attribute] {"," [attribute]} ")" ")" */
static void parse_attribute_list(Parser *p, Attributes *attributes)
{
    cursor_expect(p, "(");
    do {
        if (p->token->kind == TOKEN_NAME)
            parse_attribute(p, attributes);
    } while (cursor_accept(p, ","));
    cursor_expect(p, ")");
    cursor_expect(p, ")");
}

/* attributes: {"__attribute__" "(" attribute-list | "_Alignas" "(" alignment} */
void parse_attributes(Parser *p, Attributes *attributes)
{
    while (cursor_at(p, "__attribute__") || cursor_at(p, "_Alignas")) {
        bool is_list = token_is(cursor_next(p), "__attribute__");
        cursor_expect(p, "(");
        cursor_descend(p);
        if (is_list)
            parse_attribute_list(p, attributes);
        else
            parse_alignment(p, attributes);
        cursor_ascend(p);
    }
}
