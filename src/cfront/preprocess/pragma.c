/* Pragmas. One that is not in the table is a hint or another compiler's business, and is dropped,
 * as C requires. */
#include "cfront/parse/parse.h"
#include "cfront/preprocess/internal.h"

typedef struct {
    Loc loc;
    const char *name;
    const PpToken *tokens; /* all of them, up to a TOKEN_END */
    const PpToken *rest;   /* those after the name */
} Pragma;

typedef struct SavedMacro {
    Macro *macro;
    struct SavedMacro *older;
} SavedMacro;

static uint32_t count_tokens(const PpToken *tokens)
{
    uint32_t count = 0;
    while (tokens[count].kind != TOKEN_END)
        count++;
    return count;
}

static bool mentions(const Pragma *pragma, const char *word)
{
    for (const PpToken *token = pragma->rest; token->kind != TOKEN_END; token++)
        if (strcasestr(token->text, word))
            return true;
    return false;
}

/* The tokens go back into the input, which expands the macros among them. */
static void pass_to_parser(Preprocessor *pp, const Pragma *pragma)
{
    uint32_t count = count_tokens(pragma->rest);
    PpToken end = {.kind = TOKEN_PRAGMA_END, .text = "", .loc = pragma->rest[count].loc};
    PpToken opening[] = {{.kind = TOKEN_PRAGMA, .text = "", .loc = pragma->loc}, pragma->tokens[0]};
    opening[1].painted = true;
    pp_push(pp, &end, 1);
    pp_push(pp, pragma->rest, count);
    pp_push(pp, opening, COUNT_OF(opening));
}

static void include_once(Preprocessor *pp, const Pragma *pragma)
{
    (void)pragma;
    pp_include_only_once(pp);
}

/* "(" string ")" */
static const char *read_macro_name(Preprocessor *pp, const Pragma *pragma)
{
    const PpToken *rest = pragma->rest;
    if (!pp_is(rest[0], "(") || rest[1].kind != TOKEN_STRING || !pp_is(rest[2], ")"))
        PP_FAIL(pp, rest->loc, "expected (\"NAME\") after %s", pragma->name);
    return pp_unquote(pp, rest[1].text);
}

static void push_macro(Preprocessor *pp, const Pragma *pragma)
{
    const char *name = read_macro_name(pp, pragma);
    void **slot = map_slot(pp->arena, &pp->saved_macros, name, strlen(name));
    SavedMacro saved = {pp_macro_find(pp, name), *slot};
    *slot = arena_copy(pp->arena, &saved, sizeof saved);
}

static void pop_macro(Preprocessor *pp, const Pragma *pragma)
{
    const char *name = read_macro_name(pp, pragma);
    void **slot = map_slot(pp->arena, &pp->saved_macros, name, strlen(name));
    const SavedMacro *saved = *slot;
    if (saved) {
        *slot = saved->older;
        pp_macro_set(pp, name, saved->macro);
    }
}

/* Without a name, the last one. As in gcc, so too for a name that was not pushed. */
static void pop_packing(Preprocessor *pp, const char *name)
{
    for (uint32_t i = pp->saved_packings.count; name && i-- > 0;) {
        const char *saved = pp->saved_packings.items[i].name;
        if (saved && strcmp(saved, name) == 0) {
            pp->saved_packings.count = i + 1;
            break;
        }
    }
    if (pp->saved_packings.count)
        pp->packing = VEC_POP(&pp->saved_packings).packing;
}

static uint8_t read_packing(Preprocessor *pp, PpToken token)
{
    static const char *const sizes[] = {"0", "1", "2", "4", "8", "16"};
    for (unsigned i = 0; i < COUNT_OF(sizes); i++)
        if (pp_is(token, sizes[i]))
            return (uint8_t)(1U << i >> 1);
    PP_FAIL(pp, token.loc, "'#pragma pack' takes 1, 2, 4, 8 or 16");
}

/* "(" [number | "push" ["," name] ["," number] | "pop" ["," name]] ")" */
static void set_packing(Preprocessor *pp, const Pragma *pragma)
{
    const PpToken *at = pragma->rest;
    pp_expect(pp, *at++, "(", "pack");
    bool pushes = pp_is(*at, "push"), pops = pp_is(*at, "pop");
    const char *name = NULL;
    at += pushes || pops;
    if ((pushes || pops) && pp_is(*at, ",") && at[1].kind == TOKEN_NAME) {
        name = at[1].text;
        at += 2;
    }
    if (pushes)
        VEC_PUSH(pp->arena, &pp->saved_packings, (SavedPacking){name, pp->packing});
    if (pops) {
        pop_packing(pp, name);
    } else if (!pp_is(*at, ")")) {
        at += pushes && pp_is(*at, ",");
        pp->packing = read_packing(pp, *at++);
    } else if (!pushes) {
        pp->packing = 0;
    }
    pp_expect(pp, *at, ")", "the arguments of pack");
}

/* "push" "(" name ")" | "pop" */
static void set_visibility(Preprocessor *pp, const Pragma *pragma)
{
    bool is_public = mentions(pragma, "default") || mentions(pragma, "protected");
    pp->public_pushes =
        pp_is(*pragma->rest, "pop") ? pp->public_pushes >> 1 : pp->public_pushes << 1 | is_public;
}

static void report_error(Preprocessor *pp, const Pragma *pragma)
{
    PP_FAIL(pp, pragma->loc, "%s", pp_spell(pp, pragma->rest, count_tokens(pragma->rest), false));
}

static void refuse(Preprocessor *pp, const Pragma *pragma)
{
    PP_FAIL(pp, pragma->loc,
            "'#pragma %s' is not supported, and ignoring it would change what the code means",
            pragma->name);
}

static void check_optimize_options(Preprocessor *pp, const Pragma *pragma)
{
    for (const PpToken *token = pragma->rest; token->kind != TOKEN_END; token++)
        if (parse_changes_meaning(token->text))
            refuse(pp, pragma);
}

/* Leave to be loose with floats need not be used. A ban on it holds only under --fp=exact. */
static void check_float_rules(Preprocessor *pp, const Pragma *pragma)
{
    if (mentions(pragma, "eval_method") || mentions(pragma, "except"))
        refuse(pp, pragma);
    bool strict = mentions(pragma, "off") != mentions(pragma, "precise");
    if (strict && pp->options->fp != FP_MODE_EXACT)
        PP_FAIL(pp, pragma->loc, "this '#pragma %s' can be honoured only with --fp=exact",
                pragma->name);
}

static const struct {
    const char *name; /* words, with one space between */
    void (*run)(Preprocessor *pp, const Pragma *pragma);
} PRAGMAS[] = {
    {"omp", pass_to_parser},
    {"once", include_once},
    {"push_macro", push_macro},
    {"pop_macro", pop_macro},
    {"GCC error", report_error},
    {"GCC optimize", check_optimize_options},
    {"GCC visibility", set_visibility},
    {"STDC FP_CONTRACT", check_float_rules},
    {"clang fp", check_float_rules},
    {"float_control", check_float_rules},
    {"pack", set_packing},
    {"options align", refuse},
    {"ms_struct", refuse},
    {"scalar_storage_order", refuse},
    {"weak", refuse},
    {"redefine_extname", refuse},
    {"clang attribute", refuse},
    {"clang section", refuse},
    {"STDC FENV_ACCESS ON", refuse},
    {"STDC FENV_ROUND", refuse},
};

/* The token after the words of `name`, or NULL if the line does not start with them. */
static const PpToken *match_name(const PpToken *line, const char *name)
{
    for (; *name; line++) {
        size_t length = strcspn(name, " ");
        if (strlen(line->text) != length || strncmp(line->text, name, length) != 0)
            return NULL;
        name += length + (name[length] == ' ');
    }
    return line;
}

void pp_pragma(Preprocessor *pp, Loc loc, const PpToken *line)
{
    for (size_t i = 0; i < COUNT_OF(PRAGMAS); i++) {
        const PpToken *rest = match_name(line, PRAGMAS[i].name);
        if (rest)
            PRAGMAS[i].run(pp, &(Pragma){loc, PRAGMAS[i].name, line, rest});
    }
}

void pp_pragma_operator(Preprocessor *pp, Loc loc)
{
    pp_expect(pp, pp_next(pp), "(", "_Pragma");
    PpToken string = pp_next(pp);
    if (string.kind != TOKEN_STRING)
        PP_FAIL(pp, string.loc, "_Pragma takes a string literal");
    pp_expect(pp, pp_next(pp), ")", "the string of _Pragma");

    const char *text = pp_unquote(pp, string.text);
    SourceFile source = {"<_Pragma>", text, strlen(text)};
    pp_charge(pp, loc, source.size);
    Lexer lexer;
    lexer_open(&lexer, pp->arena, &source);
    PpTokens line = pp_read_line(pp, &lexer);
    VEC_FOR (token, &line)
        token->loc = loc;
    pp_pragma(pp, loc, line.items);
    pp_buffer_return(pp, line);
}
