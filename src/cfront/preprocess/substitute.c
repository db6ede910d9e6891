/* Putting arguments into a macro's body: parameters, #, ## and __VA_OPT__.
 *
 * An operand with no tokens leaves a placemarker, a token with no text, so that ## always has
 * something on each side. Placemarkers are taken out at the end. */
#include "cfront/preprocess/internal.h"

typedef struct {
    Preprocessor *pp;
    MacroCall *call;
    PpTokens out;
} Substitution;

static void substitute_parts(Substitution *substitution, const MacroPart *parts, uint32_t count);

static bool is_placemarker(PpToken token)
{
    return token.text[0] == 0 && token.kind == TOKEN_OTHER;
}

static void emit(Substitution *substitution, TokenKind kind, const char *text)
{
    PpToken token = {.kind = kind, .text = text, .loc = substitution->call->name.loc};
    pp_append(substitution->pp, &substitution->out, token);
}

static const PpTokens *expanded_argument(Substitution *substitution, uint32_t parameter)
{
    MacroArgument *argument = &substitution->call->arguments.items[parameter];
    if (!argument->is_expanded) {
        argument->expanded =
            pp_expand_alone(substitution->pp, argument->written.items, argument->written.count);
        argument->is_expanded = true;
    }
    return &argument->expanded;
}

static void emit_argument(Substitution *substitution, const MacroPart *part)
{
    bool as_written = part->quoted || part->pasted_to_previous || part->pasted_to_next;
    const PpTokens *tokens = as_written
                                 ? &substitution->call->arguments.items[part->parameter].written
                                 : expanded_argument(substitution, part->parameter);
    VEC_FOR (token, tokens)
        pp_append(substitution->pp, &substitution->out, *token);
}

/* Emits at least one token. */
static void emit_operand(Substitution *substitution, const MacroPart *part)
{
    PpTokens *out = &substitution->out;
    uint32_t start = out->count;
    if (part->kind == PART_TOKEN)
        emit(substitution, part->token.kind, part->token.text);
    else if (part->kind == PART_PARAMETER)
        emit_argument(substitution, part);
    else if (expanded_argument(substitution, substitution->call->macro->parameter_count - 1)->count)
        substitute_parts(substitution, part + 1, part->length);

    if (out->count == start)
        emit(substitution, TOKEN_OTHER, "");
    if (part->quoted) {
        pp_need_real_headers(substitution->pp, substitution->call->name.loc);
        const char *text = pp_spell(substitution->pp, out->items + start, out->count - start, true);
        PpToken string;
        if (!lexer_classify(text, &string))
            PP_FAIL(substitution->pp, out->items[start].loc, "%s is not a valid string", text);
        out->count = start;
        emit(substitution, TOKEN_STRING, text);
    }
    out->items[start].after_space = part->token.after_space;
}

static PpToken paste(Substitution *substitution, PpToken left, PpToken right)
{
    Preprocessor *pp = substitution->pp;
    right.after_space = left.after_space;
    if (is_placemarker(left))
        return right;
    if (is_placemarker(right))
        return left;
    PpToken joined = {.loc = substitution->call->name.loc, .after_space = left.after_space};
    right.after_space = false;
    const char *text = pp_spell(pp, (PpToken[]){left, right}, 2, false);
    if (!*left.text || !*right.text || !lexer_classify(text, &joined))
        PP_FAIL(pp, joined.loc, "pasting '%s' and '%s' does not give a token", left.text,
                right.text);
    return joined;
}

/* In GNU C, `, ## __VA_ARGS__` pastes nothing: it drops the comma if no such argument is given. */
static bool follows_optional_comma(const Substitution *substitution, const MacroPart *part)
{
    const Macro *macro = substitution->call->macro;
    return macro->variadic && part->kind == PART_PARAMETER && !part->quoted &&
           part->parameter + 1 == macro->parameter_count &&
           pp_is(VEC_LAST(&substitution->out), ",");
}

static void substitute_parts(Substitution *substitution, const MacroPart *parts, uint32_t count)
{
    PpTokens *out = &substitution->out;
    for (uint32_t i = 0; i < count; i += 1 + parts[i].length) {
        const MacroPart *part = &parts[i];
        if (!part->pasted_to_previous) {
            emit_operand(substitution, part);
        } else if (follows_optional_comma(substitution, part)) {
            out->count -= substitution->call->variadic_omitted;
            emit_operand(substitution, part);
        } else {
            PpToken left = VEC_POP(out);
            uint32_t joint = out->count;
            emit_operand(substitution, part);
            out->items[joint] = paste(substitution, left, out->items[joint]);
        }
    }
}

static void remove_placemarkers(PpTokens *tokens)
{
    uint32_t kept = 0;
    bool space = false;
    VEC_FOR (token, tokens) {
        token->after_space |= space;
        space = is_placemarker(*token) && token->after_space;
        if (!is_placemarker(*token))
            tokens->items[kept++] = *token;
    }
    tokens->count = kept;
}

PpTokens pp_substitute(Preprocessor *pp, MacroCall *call)
{
    Substitution substitution = {pp, call, pp_buffer_take(pp)};
    substitute_parts(&substitution, call->macro->body.items, call->macro->body.count);
    remove_placemarkers(&substitution.out);
    return substitution.out;
}
