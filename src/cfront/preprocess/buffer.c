/* Lists of tokens: their memory, their limits and their spelling. */
#include "cfront/preprocess/internal.h"

PpTokens pp_buffer_take(Preprocessor *pp)
{
    return pp->spare_buffers.count ? VEC_POP(&pp->spare_buffers) : (PpTokens){0};
}

void pp_buffer_return(Preprocessor *pp, PpTokens buffer)
{
    buffer.count = 0;
    if (buffer.capacity)
        VEC_PUSH(pp->arena, &pp->spare_buffers, buffer);
}

void pp_charge(Preprocessor *pp, Loc loc, size_t work)
{
    pp->work += work;
    if (pp->work > PP_MAX_EXPANSION_WORK)
        PP_FAIL(pp, loc, "macro expansion is too large: the limit is %d steps",
                PP_MAX_EXPANSION_WORK);
}

void pp_append(Preprocessor *pp, PpTokens *buffer, PpToken token)
{
    pp_charge(pp, token.loc, 1);
    /* A full buffer doubles. */
    pp->buffered += buffer->count == buffer->capacity ? buffer->count : 0;
    if (pp->buffered > PP_MAX_TOKENS)
        PP_FAIL(pp, token.loc, "macro expansion is too large: the limit is %d tokens",
                PP_MAX_TOKENS);
    VEC_PUSH(pp->arena, buffer, token);
}

const char *pp_spell(Preprocessor *pp, const PpToken *tokens, uint32_t count, bool quoted)
{
    size_t room = sizeof "\"\"";
    for (uint32_t i = 0; i < count; i++) {
        size_t length = strlen(tokens[i].text);
        pp_charge(pp, tokens[i].loc, length);
        room += 2 * length + 1;
    }
    char *text = ARENA_ARRAY(pp->arena, char, room);
    char *out = text;
    if (quoted)
        *out++ = '"';
    const char *first = out;
    for (uint32_t i = 0; i < count; i++) {
        bool literal = tokens[i].kind == TOKEN_STRING || tokens[i].kind == TOKEN_CHARACTER;
        if (tokens[i].after_space && out > first && *tokens[i].text)
            *out++ = ' ';
        for (const char *at = tokens[i].text; *at; at++) {
            if (quoted && literal && (*at == '"' || *at == '\\'))
                *out++ = '\\';
            *out++ = *at;
        }
    }
    if (quoted)
        *out = '"';
    return text;
}

const char *pp_unquote(Preprocessor *pp, const char *literal)
{
    char *text = ARENA_ARRAY(pp->arena, char, strlen(literal));
    char *out = text;
    for (const char *at = strchr(literal, '"') + 1; at[1]; at++) {
        if (at[0] == '\\' && (at[1] == '"' || at[1] == '\\'))
            at++;
        *out++ = *at;
    }
    return text;
}

PpTokens pp_read_line(Preprocessor *pp, Lexer *lexer)
{
    PpTokens line = pp_buffer_take(pp);
    while (!lexer_line_ended(lexer))
        pp_append(pp, &line, lexer_next(lexer));
    pp_append(pp, &line, (PpToken){.kind = TOKEN_END, .text = "", .loc = lexer_loc(lexer)});
    return line;
}
