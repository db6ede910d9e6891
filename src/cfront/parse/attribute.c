/* GNU attributes and _Alignas. One that is not listed here may change the layout or the meaning of
 * the code, so what it is put on is refused where that is used. */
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
    "cdecl",
    "cold",
    "common",
    "const",
    "counted_by",
    "deprecated",
    "designated_init",
    "externally_visible",
    "fallthrough",
    "fd_arg*",
    "flatten",
    "force_align_arg_pointer",
    "format",
    "format_arg",
    "hot",
    "leaf",
    "malloc",
    "may_alias",
    "maybe_unused",
    "no_address_safety_analysis",
    "no_icf",
    "no_instrument_function",
    "no_profile_instrument_function",
    "no_reorder",
    "no_sanitize",
    "no_sanitize_*",
    "no_split_stack",
    "no_stack_protector",
    "nocf_check",
    "noclone",
    "nocommon",
    "nodiscard",
    "nonnull",
    "nonstring",
    "noplt",
    "nothrow",
    "null_terminated_string_arg",
    "pure",
    "retain",
    "returns_nonnull",
    "sentinel",
    "simd",
    "stack_protect",
    "sysv_abi",
    "target",
    "target_clones",
    "tls_model",
    "uninitialized",
    "unused",
    "used",
    "visibility",
    "warn_unused_result",
    "warning",
    "zero_call_used_regs",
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
    static const char *const honoured[] = {"aligned", "packed",   "always_inline", "noinline",
                                           "noipa",   "noreturn", "gnu_inline"};
    name = without_underscores(arena, name);
    return names_match(honoured, COUNT_OF(honoured), name) || is_harmless(name);
}

bool parse_changes_meaning(const char *option)
{
    static const char *const words[] = {"*wrapv*",           "*trapv*",
                                        "*strict-overflow*", "*pack-struct*",
                                        "*short-enums*",     "*single-precision-constant*",
                                        "*rounding-math*"};
    return names_match(words, COUNT_OF(words), option);
}

/* For the arguments that come next. */
static bool only_tunes(const Parser *p)
{
    for (const Token *token = p->token; token->kind != TOKEN_END && !token_is(token, ")"); token++)
        if (parse_changes_meaning(token->text))
            return false;
    return true;
}

static void refuse_attribute(Parser *p, Attributes *attributes, const char *name, Loc loc)
{
    const char *text = arena_format(p->arena, "the attribute '%s' is not supported", name);
    /* These run though nothing calls them. */
    if (strcmp(name, "constructor") == 0 || strcmp(name, "destructor") == 0)
        attributes->runs_unasked = true;
    attributes->defines |= strcmp(name, "alias") == 0 || strcmp(name, "ifunc") == 0;
    if (!attributes->refusal)
        attributes->refusal = fault_new(p, loc, text, true);
}

/* The size of the integer mode that comes next in parentheses; 0 for any other. */
static unsigned integer_mode(Parser *p)
{
    static const struct {
        const char *name;
        unsigned size;
    } modes[] = {{"QI", 1},  {"HI", 2},   {"SI", 4},   {"DI", 8},
                 {"TI", 16}, {"byte", 1}, {"word", 8}, {"pointer", 8}};
    const char *name = cursor_at(p, "(") ? without_underscores(p->arena, p->token[1].text) : "";
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (strcmp(modes[i].name, name) == 0)
            return modes[i].size;
    return 0;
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
    } else if (strcmp(name, "noreturn") == 0) {
        attributes->never_returns = true;
    } else if (strcmp(name, "gnu_inline") == 0) {
        attributes->gnu_inline = true;
    } else if (strcmp(name, "visibility") == 0 && cursor_at(p, "(")) {
        attributes->has_visibility = true;
        attributes->is_public =
            !strstr(p->token[1].text, "hidden") && !strstr(p->token[1].text, "internal");
    } else if (strcmp(name, "vector_size") == 0) {
        cursor_expect(p, "(");
        attributes->vector_size = (uint64_t)parse_constant(p, "a vector's size")->bits;
        cursor_expect(p, ")");
    } else if (strcmp(name, "mode") == 0 && integer_mode(p)) {
        attributes->mode = integer_mode(p);
    } else if (!is_harmless(name) && !(strcmp(name, "optimize") == 0 && only_tunes(p))) {
        refuse_attribute(p, attributes, name, token->loc);
    }
    if (cursor_at(p, "("))
        cursor_skip_group(p);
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
