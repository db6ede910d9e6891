/* Finding macro calls and rescanning their replacements.
 *
 * A replacement goes on the pending stack, and its macro is switched off until all of it has been
 * read. A name that is read while its macro is off is painted, and stays as it is for good. */
#include "cfront/preprocess/internal.h"

void pp_expect(Preprocessor *pp, PpToken token, const char *text, const char *after)
{
    if (!pp_is(token, text))
        PP_FAIL(pp, token.loc, "expected '%s' after %s", text, after);
}

void pp_push(Preprocessor *pp, const PpToken *tokens, uint32_t count)
{
    while (count)
        pp_append(pp, &pp->pending, tokens[--count]);
}

static void leave_finished_expansions(Preprocessor *pp)
{
    while (pp->expansions.count && VEC_LAST(&pp->expansions).base >= pp->pending.count)
        VEC_POP(&pp->expansions).macro->expanding = false;
}

/* Sets `*macro` to the macro that the token could call, or NULL. */
static PpToken read_token(Preprocessor *pp, Macro **macro)
{
    leave_finished_expansions(pp);
    PpToken token = pp->pending.count ? VEC_POP(&pp->pending) : pp_next_from_source(pp);
    token.after_space |= pp->space_owed;
    pp->space_owed = false;
    *macro = token.kind == TOKEN_NAME && !token.painted ? pp_macro_find(pp, token.text) : NULL;
    if (*macro && (*macro)->expanding) {
        token.painted = true;
        *macro = NULL;
    }
    return token;
}

PpToken pp_next_unexpanded(Preprocessor *pp)
{
    Macro *macro = NULL;
    return read_token(pp, &macro);
}

static bool parenthesis_follows(Preprocessor *pp)
{
    if (pp->pending.count)
        return pp_is(VEC_LAST(&pp->pending), "(");
    return lexer_peek(&VEC_LAST(&pp->files)->lexer) == '(';
}

/* Returns whether a comma ended it. */
static bool read_argument(Preprocessor *pp, MacroCall *call)
{
    const Macro *macro = call->macro;
    bool takes_commas = macro->variadic && call->arguments.count + 1 == macro->parameter_count;
    PpTokens written = pp_buffer_take(pp);
    for (int depth = 0;;) {
        PpToken token = pp_next_unexpanded(pp);
        if (depth == 0 && (pp_is(token, ")") || (pp_is(token, ",") && !takes_commas))) {
            VEC_PUSH(pp->arena, &call->arguments, (MacroArgument){.written = written});
            return pp_is(token, ",");
        }
        depth += pp_is(token, "(") || token.kind == TOKEN_PRAGMA;
        depth -= pp_is(token, ")") || token.kind == TOKEN_PRAGMA_END;
        if (token.kind == TOKEN_END || depth < 0)
            PP_FAIL(pp, call->name.loc, "the call of macro '%s' has no closing ')'", macro->name);
        pp_append(pp, &written, token);
    }
}

static void read_arguments(Preprocessor *pp, MacroCall *call)
{
    const Macro *macro = call->macro;
    pp_next_unexpanded(pp);
    while (read_argument(pp, call))
        continue;
    uint32_t given = call->arguments.count;
    uint32_t needed = macro->parameter_count - macro->variadic;
    if (needed == 0 && given == 1 && call->arguments.items[0].written.count == 0)
        given = 0;
    if (given < needed || given > macro->parameter_count)
        PP_FAIL(pp, call->name.loc, "macro '%s' takes %s%u argument%s, not %u", macro->name,
                macro->variadic ? "at least " : "", needed, needed == 1 ? "" : "s", given);
    call->variadic_omitted = macro->variadic && given == needed;
    if (call->arguments.count < macro->parameter_count)
        VEC_PUSH(pp->arena, &call->arguments, (MacroArgument){0});
}

static void replace(Preprocessor *pp, Macro *macro, PpToken name)
{
    MacroCall call = {.macro = macro, .name = name};
    if (macro->kind == MACRO_FUNCTION) {
        call.arguments = pp->spare_arguments.count ? VEC_POP(&pp->spare_arguments) : call.arguments;
        read_arguments(pp, &call);
    }
    PpTokens replacement = pp_substitute(pp, &call);
    if (replacement.count)
        replacement.items[0].after_space = false;
    pp->space_owed = name.after_space;
    macro->expanding = true;
    VEC_PUSH(pp->arena, &pp->expansions, (Expansion){macro, pp->pending.count});
    pp_push(pp, replacement.items, replacement.count);

    pp_buffer_return(pp, replacement);
    while (call.arguments.count) {
        MacroArgument argument = VEC_POP(&call.arguments);
        pp_buffer_return(pp, argument.expanded);
        pp_buffer_return(pp, argument.written);
    }
    if (call.arguments.capacity)
        VEC_PUSH(pp->arena, &pp->spare_arguments, call.arguments);
}

static PpToken computed_value(Preprocessor *pp, MacroKind kind, PpToken token)
{
    if (kind == MACRO_FILE) {
        PpToken name = {.kind = TOKEN_STRING, .text = token.loc.file->name, .loc = token.loc};
        token.kind = TOKEN_STRING;
        token.text = pp_spell(pp, &name, 1, true);
    } else {
        token.kind = TOKEN_NUMBER;
        token.text =
            arena_format(pp->arena, "%u", kind == MACRO_LINE ? token.loc.line : pp->counter++);
    }
    return token;
}

PpToken pp_next(Preprocessor *pp)
{
    for (;;) {
        Macro *macro = NULL;
        PpToken token = read_token(pp, &macro);
        if (!macro || macro->kind == MACRO_OPERATOR ||
            (macro->kind == MACRO_FUNCTION && !parenthesis_follows(pp)))
            return token;
        if (macro->kind != MACRO_OBJECT && macro->kind != MACRO_FUNCTION)
            return computed_value(pp, macro->kind, token);
        replace(pp, macro, token);
    }
}

PpTokens pp_expand_alone(Preprocessor *pp, const PpToken *tokens, uint32_t count)
{
    PpTokens result = pp_buffer_take(pp);
    if (count == 0)
        return result;
    if (++pp->nesting > PP_MAX_NESTING)
        PP_FAIL(pp, tokens->loc, "macro calls are nested too deeply: the limit is %d",
                PP_MAX_NESTING);
    pp_push(pp, &(PpToken){.kind = TOKEN_END, .text = "", .loc = tokens->loc}, 1);
    pp_push(pp, tokens, count);
    for (PpToken token = pp_next(pp); token.kind != TOKEN_END; token = pp_next(pp))
        pp_append(pp, &result, token);
    pp->nesting--;
    return result;
}
