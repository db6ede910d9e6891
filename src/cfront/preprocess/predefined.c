/* The macros that are defined before the source is read. Plain ones are in headers/predefined.h. */
#include "cfront/preprocess/internal.h"

#include <float.h>
#include <limits.h>
#include <math.h>

static const struct {
    const char *name;
    MacroKind kind;
} SPECIAL_MACROS[] = {
    {"__FILE__", MACRO_FILE},
    {"__LINE__", MACRO_LINE},
    {"__COUNTER__", MACRO_COUNTER},
    {"__has_include", MACRO_OPERATOR},
    {"__has_builtin", MACRO_OPERATOR},
    {"__has_attribute", MACRO_OPERATOR},
    {"__has_include_next", MACRO_OPERATOR},
};

/* The C library's headers choose their types by the processor. Other code does not see these, and
 * so takes its portable branches. */
static const char *const PROCESSOR_MACROS[] = {
#if defined __x86_64__
    "__x86_64__", "__x86_64", "__amd64__", "__amd64",
#elif defined __aarch64__
    "__aarch64__", "__AARCH64EL__",
#endif
    NULL};

#define TEXT_OF(...) #__VA_ARGS__
#define AS_HERE(name) "__" #name "__=" TEXT_OF_VALUE(name)
#define TEXT_OF_VALUE(name) TEXT_OF(name)

/* Every target is of this machine's architecture, so these are as in this file. */
static const char *const PLATFORM_MACROS[] = {
#if CHAR_MIN == 0
    "__CHAR_UNSIGNED__",
#endif
    AS_HERE(LDBL_MANT_DIG),   AS_HERE(LDBL_DIG),        AS_HERE(LDBL_DECIMAL_DIG),
    AS_HERE(LDBL_MIN_EXP),    AS_HERE(LDBL_MIN_10_EXP), AS_HERE(LDBL_MAX_EXP),
    AS_HERE(LDBL_MAX_10_EXP), AS_HERE(FP_ILOGB0),       AS_HERE(FP_ILOGBNAN),
};

/* Each is a file of its own, so that a backslash or a comment in one cannot reach the next. */
static void open_directive(Preprocessor *pp, const char *text)
{
    pp_open_text(pp, &(SourceFile){"<command line>", text, strlen(text)});
}

static void open_definition(Preprocessor *pp, const char *definition)
{
    if (strpbrk(definition, "\r\n"))
        PP_FAIL(pp, NO_LOC, "-D%.*s: a definition must be on one line",
                (int)strcspn(definition, "=\r\n"), definition);
    size_t length = strcspn(definition, "=");
    const char *value = definition[length] ? definition + length + 1 : "1";
    if (length == 0)
        PP_FAIL(pp, NO_LOC, "-D%s: expected a macro name", definition);
    if (*definition == '-')
        open_directive(pp, arena_format(pp->arena, "#undef %s", definition + 1));
    else
        open_directive(pp,
                       arena_format(pp->arena, "#define %.*s %s", (int)length, definition, value));
}

static void open_forced_include(Preprocessor *pp, const char *name)
{
    if (strpbrk(name, "\"\r\n"))
        PP_FAIL(pp, NO_LOC, "-include: a header's name cannot hold a quote or a line break");
    open_directive(pp, arena_format(pp->arena, "#include \"%s\"", name));
}

static void open_standard(Preprocessor *pp)
{
    const char *version = pp->options->standard;
    if (version)
        open_definition(pp, *version ? arena_format(pp->arena, "__STDC_VERSION__=%s", version)
                                     : "-__STDC_VERSION__");
    if (pp->options->is_strict)
        open_definition(pp, "__STRICT_ANSI__");
}

static void define_for_system(Preprocessor *pp, const char *name)
{
    pp_macro_define(pp, (PpToken[]){{.kind = TOKEN_NAME, .text = name},
                                    {.kind = TOKEN_NUMBER, .text = "1", .after_space = true},
                                    {.kind = TOKEN_END, .text = ""}});
    pp_macro_find(pp, name)->only_for_system = true;
}

void pp_predefine(Preprocessor *pp)
{
    for (size_t i = 0; i < COUNT_OF(SPECIAL_MACROS); i++) {
        Macro macro = {.kind = SPECIAL_MACROS[i].kind, .name = SPECIAL_MACROS[i].name};
        pp_macro_set(pp, macro.name, arena_copy(pp->arena, &macro, sizeof macro));
    }
    for (const char *const *name = PROCESSOR_MACROS; *name; name++)
        define_for_system(pp, *name);
    /* What is opened last is read first. */
    for (uint32_t i = pp->options->forced_includes.count; i > 0; i--)
        open_forced_include(pp, pp->options->forced_includes.items[i - 1]);
    for (uint32_t i = pp->options->defines.count; i > 0; i--)
        open_definition(pp, pp->options->defines.items[i - 1]);
    open_standard(pp);
    pp_open_text(pp, pp_builtin_header(pp, "predefined.h"));
    for (size_t i = 0; i < COUNT_OF(PLATFORM_MACROS); i++)
        open_definition(pp, PLATFORM_MACROS[i]);
}
