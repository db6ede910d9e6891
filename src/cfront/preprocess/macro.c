/* The table of macros, and reading a definition into it. */
#include "cfront/preprocess/internal.h"

typedef struct {
    Preprocessor *pp;
    const PpToken *at;
    Macro *macro;
    Map parameters; /* name -> its number */
} Definition;

Macro *pp_macro_find(const Preprocessor *pp, const char *name)
{
    Macro *macro = map_get(&pp->macros, name, strlen(name));
    bool is_hidden = macro && macro->only_for_system && !VEC_LAST(&pp->files)->found.is_system;
    return is_hidden ? NULL : macro;
}

const Macro *pp_macro_test(Preprocessor *pp, const char *name, Loc loc)
{
    const Macro *macro = pp_macro_find(pp, name);
    if (!macro || macro->from_system)
        pp_need_real_headers(pp, loc);
    return macro;
}

void pp_macro_set(Preprocessor *pp, const char *name, Macro *macro)
{
    *map_slot(pp->arena, &pp->macros, name, strlen(name)) = macro;
}

const char *pp_macro_name(Preprocessor *pp, PpToken token)
{
    if (token.kind != TOKEN_NAME)
        PP_FAIL(pp, token.loc, "expected a macro name");
    if (pp_is(token, "defined"))
        PP_FAIL(pp, token.loc, "'defined' cannot be a macro name");
    return token.text;
}

static bool accept(Definition *definition, const char *text)
{
    bool found = pp_is(*definition->at, text);
    definition->at += found;
    return found;
}

/* parameter: name | name "..." | "..." */
static void read_parameter(Definition *definition)
{
    Preprocessor *pp = definition->pp;
    PpToken token = *definition->at;
    bool named = token.kind == TOKEN_NAME;
    definition->at += named;
    definition->macro->variadic = accept(definition, "...");
    if (!named && !definition->macro->variadic)
        PP_FAIL(pp, token.loc, "expected a parameter name");
    const char *name = named ? token.text : "__VA_ARGS__";
    void **slot = map_slot(pp->arena, &definition->parameters, name, strlen(name));
    if (*slot)
        PP_FAIL(pp, token.loc, "duplicate macro parameter '%s'", name);
    uint32_t number = definition->macro->parameter_count++;
    *slot = arena_copy(pp->arena, &number, sizeof number);
}

static void read_parameters(Definition *definition)
{
    if (accept(definition, ")"))
        return;
    do
        read_parameter(definition);
    while (!definition->macro->variadic && accept(definition, ","));
    pp_expect(definition->pp, *definition->at++, ")", "the macro's parameters");
}

static MacroPart read_operand(Definition *definition)
{
    const Macro *macro = definition->macro;
    MacroPart part = {.token = *definition->at};
    part.quoted = macro->kind == MACRO_FUNCTION && accept(definition, "#");
    PpToken operand = *definition->at++;
    const uint32_t *number = map_get(&definition->parameters, operand.text, strlen(operand.text));
    if (number) {
        part.kind = PART_PARAMETER;
        part.parameter = *number;
    } else if (macro->variadic && pp_is(operand, "__VA_OPT__")) {
        part.kind = PART_OPTIONAL;
        pp_expect(definition->pp, *definition->at++, "(", "__VA_OPT__");
    } else if (part.quoted) {
        PP_FAIL(definition->pp, part.token.loc, "'#' is not followed by a macro parameter");
    }
    return part;
}

static bool at_body_end(const Definition *definition, bool optional, int depth)
{
    return definition->at->kind == TOKEN_END ||
           (optional && depth == 0 && pp_is(*definition->at, ")"));
}

/* Reads the whole body or, if `optional`, the content of a __VA_OPT__. */
static void read_parts(Definition *definition, bool optional)
{
    Preprocessor *pp = definition->pp;
    Macro *macro = definition->macro;
    if (pp_is(*definition->at, "##"))
        PP_FAIL(pp, definition->at->loc, "'##' has no left operand");
    bool pasting = false;
    int depth = 0;
    while (!at_body_end(definition, optional, depth)) {
        uint32_t index = macro->body.count;
        MacroPart part = read_operand(definition);
        VEC_PUSH(pp->arena, &macro->body, part);
        depth += pp_is(part.token, "(") - pp_is(part.token, ")");
        if (part.kind == PART_OPTIONAL) {
            if (optional)
                PP_FAIL(pp, part.token.loc, "__VA_OPT__ cannot be nested");
            read_parts(definition, true);
            pp_expect(pp, *definition->at++, ")", "the content of __VA_OPT__");
            part.length = macro->body.count - index - 1;
        }
        part.pasted_to_previous = pasting;
        for (pasting = false; accept(definition, "##");)
            pasting = true;
        part.pasted_to_next = pasting;
        macro->body.items[index] = part;
    }
    if (pasting)
        PP_FAIL(pp, definition->at[-1].loc, "'##' has no right operand");
}

/* A second definition replaces the first, as it does in GCC and Clang. */
void pp_macro_define(Preprocessor *pp, const PpToken *line)
{
    Macro *macro = ARENA_NEW(pp->arena, Macro);
    macro->name = pp_macro_name(pp, line[0]);
    macro->from_system = VEC_LAST(&pp->files)->found.is_system;
    Definition definition = {.pp = pp, .at = line + 1, .macro = macro};
    if (!line[1].after_space && accept(&definition, "(")) {
        macro->kind = MACRO_FUNCTION;
        read_parameters(&definition);
    }
    read_parts(&definition, false);
    pp_macro_set(pp, macro->name, macro);
}
