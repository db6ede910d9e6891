/* Reading the open files: carrying out directives and skipping what conditionals leave out. */
#include "cfront/preprocess/internal.h"

#include <stdlib.h>

typedef struct {
    PpToken name;
    const PpToken *rest; /* ends in TOKEN_END */
    uint32_t count;      /* of `rest`, short of its end */
} Directive;

typedef enum { NO_GROUP, OPENS_GROUP, CONTINUES_GROUP, CLOSES_GROUP } Grouping;

typedef struct {
    const char *name;
    Grouping grouping;
    void (*run)(Preprocessor *pp, const Directive *directive);
    bool (*test)(Preprocessor *pp,
                 const Directive *directive); /* of a conditional; #else has none */
} DirectiveKind;

static OpenFile *current_file(const Preprocessor *pp)
{
    return VEC_LAST(&pp->files);
}

static void run_define(Preprocessor *pp, const Directive *directive)
{
    pp_macro_define(pp, directive->rest);
}

static void run_undef(Preprocessor *pp, const Directive *directive)
{
    pp_macro_set(pp, pp_macro_name(pp, directive->rest[0]), NULL);
}

static void run_include(Preprocessor *pp, const Directive *directive)
{
    pp_push(pp, directive->rest, directive->count + 1);
    HeaderName name = pp_read_header_name(pp);
    name.is_next = pp_is(directive->name, "include_next");
    PpToken extra = pp_next(pp);
    if (extra.kind != TOKEN_END && !pp_is(extra, ";"))
        PP_FAIL(pp, extra.loc, "unexpected '%s' after the header's name", extra.text);
    while (extra.kind != TOKEN_END)
        extra = pp_next_unexpanded(pp);
    pp_include(pp, name);
}

/* `name` is the token after the number, if there is one. */
static void renumber(Preprocessor *pp, PpToken number, const PpToken *name)
{
    char *end = NULL;
    unsigned long value = strtoul(number.text, &end, 10);
    if (number.kind != TOKEN_NUMBER || *end || value > INT32_MAX)
        PP_FAIL(pp, number.loc, "expected a line number");
    if (name && name->kind != TOKEN_STRING)
        PP_FAIL(pp, name->loc, "expected a file name in quotes");
    lexer_renumber(&current_file(pp)->lexer, (uint32_t)value,
                   name ? pp_unquote(pp, name->text) : NULL);
}

/* A line marker, as `cpp` writes them. Its flags are 1 on entering a header, 2 on returning from
 * one, and 3 for the system's. */
static void run_marker(Preprocessor *pp, const Directive *directive)
{
    OpenFile *file = current_file(pp);
    renumber(pp, directive->name, directive->count ? directive->rest : NULL);
    file->found.is_system = false;
    for (uint32_t i = 1; i < directive->count; i++) {
        file->marker_depth += pp_is(directive->rest[i], "1");
        file->marker_depth -= pp_is(directive->rest[i], "2") && file->marker_depth;
        file->found.is_system |= pp_is(directive->rest[i], "3");
    }
    file->is_header = pp->files.count > 1 || file->marker_depth;
}

static void run_line(Preprocessor *pp, const Directive *directive)
{
    PpTokens line = pp_expand_alone(pp, directive->rest, directive->count);
    renumber(pp, line.count ? line.items[0] : directive->rest[directive->count],
             line.count > 1 ? &line.items[1] : NULL);
    pp_buffer_return(pp, line);
}

static void run_error(Preprocessor *pp, const Directive *directive)
{
    PP_FAIL(pp, directive->name.loc, "#error %s",
            pp_spell(pp, directive->rest, directive->count, false));
}

static void run_pragma(Preprocessor *pp, const Directive *directive)
{
    pp_pragma(pp, directive->name.loc, directive->rest);
}

static bool test_expression(Preprocessor *pp, const Directive *directive)
{
    pp_push(pp, directive->rest, directive->count + 1);
    return pp_condition(pp);
}

static bool test_defined(Preprocessor *pp, const Directive *directive)
{
    return pp_macro_test(pp, pp_macro_name(pp, directive->rest[0]), directive->name.loc);
}

static bool test_undefined(Preprocessor *pp, const Directive *directive)
{
    return !test_defined(pp, directive);
}

static const DirectiveKind DIRECTIVES[] = {
    {"define", NO_GROUP, run_define, NULL},
    {"undef", NO_GROUP, run_undef, NULL},
    {"include", NO_GROUP, run_include, NULL},
    {"include_next", NO_GROUP, run_include, NULL},
    {"line", NO_GROUP, run_line, NULL},
    {"error", NO_GROUP, run_error, NULL},
    {"pragma", NO_GROUP, run_pragma, NULL},
    {"warning", NO_GROUP, NULL, NULL},
    {"ident", NO_GROUP, NULL, NULL},
    {"if", OPENS_GROUP, NULL, test_expression},
    {"ifdef", OPENS_GROUP, NULL, test_defined},
    {"ifndef", OPENS_GROUP, NULL, test_undefined},
    {"elif", CONTINUES_GROUP, NULL, test_expression},
    {"elifdef", CONTINUES_GROUP, NULL, test_defined},
    {"elifndef", CONTINUES_GROUP, NULL, test_undefined},
    {"else", CONTINUES_GROUP, NULL, NULL},
    {"endif", CLOSES_GROUP, NULL, NULL},
};

static const DirectiveKind *find_directive(PpToken name)
{
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++)
        if (pp_is(name, DIRECTIVES[i].name))
            return &DIRECTIVES[i];
    return NULL;
}

static bool is_skipping(const OpenFile *file)
{
    return file->conditionals.count && !VEC_LAST(&file->conditionals).active;
}

static void run_conditional(Preprocessor *pp, const DirectiveKind *kind, const Directive *directive)
{
    OpenFile *file = current_file(pp);
    Loc loc = directive->name.loc;
    if (kind->grouping == OPENS_GROUP)
        VEC_PUSH(pp->arena, &file->conditionals,
                 (Conditional){.loc = loc, .settled = is_skipping(file)});
    if (file->conditionals.count == 0)
        PP_FAIL(pp, loc, "#%s without #if", kind->name);
    if (kind->grouping == CLOSES_GROUP) {
        file->conditionals.count--;
        return;
    }
    Conditional *conditional = &VEC_LAST(&file->conditionals);
    if (conditional->seen_else)
        PP_FAIL(pp, loc, "#%s after #else", kind->name);
    if (kind->grouping == CONTINUES_GROUP && file->conditionals.count == 1)
        file->guard = NULL;
    conditional->seen_else = !kind->test;
    conditional->active = !conditional->settled && (!kind->test || kind->test(pp, directive));
    conditional->settled |= conditional->active;
}

/* For whatever is read. `guard` is the name that it tests, if it is an #ifndef. */
static void note_content(OpenFile *file, const char *guard)
{
    if (file->conditionals.count == 0)
        file->guard = file->has_content ? NULL : guard;
    file->has_content = true;
}

static void run_directive(Preprocessor *pp, const Directive *directive)
{
    const DirectiveKind *kind = find_directive(directive->name);
    note_content(current_file(pp), pp_is(directive->name, "ifndef") ? directive->rest->text : NULL);
    if (kind && kind->grouping != NO_GROUP)
        run_conditional(pp, kind, directive);
    else if (is_skipping(current_file(pp)))
        return;
    else if (directive->name.kind == TOKEN_NUMBER)
        run_marker(pp, directive);
    else if (!kind)
        PP_FAIL(pp, directive->name.loc, "unknown directive '#%s'", directive->name.text);
    else if (kind->run)
        kind->run(pp, directive);
}

/* Reads and carries out what follows a '#'. */
static void read_directive(Preprocessor *pp)
{
    PpTokens line = pp_read_line(pp, &current_file(pp)->lexer);
    if (line.count > 1)
        run_directive(pp, &(Directive){line.items[0], line.items + 1, line.count - 2});
    pp_buffer_return(pp, line);
}

PpToken pp_next_from_source(Preprocessor *pp)
{
    /* A pragma for the parser is left on the pending stack. */
    while (pp->pending.count == 0) {
        OpenFile *file = current_file(pp);
        PpToken token = lexer_next(&file->lexer);
        if (token.kind == TOKEN_END) {
            if (file->conditionals.count)
                PP_FAIL(pp, VEC_LAST(&file->conditionals).loc, "#if without #endif");
            if (pp->files.count == 1)
                return token;
            file->found.header->guard = file->guard;
            pp->files.count--;
        } else if (token.starts_line && pp_is(token, "#")) {
            read_directive(pp);
        } else if (!is_skipping(file)) {
            note_content(file, NULL);
            return token;
        }
    }
    return VEC_POP(&pp->pending);
}
