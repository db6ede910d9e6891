/* Splitting the text into tokens, and stepping through them. */
#include "ir/parse/reader.h"

#include <errno.h>
#include <stdlib.h>

#define DIGITS "0123456789"

typedef struct {
    Arena *arena;
    const SourceFile *source;
    const char *at, *line_start;
    uint32_t line;
} Scanner;

static const char SIGILS[] = {
    [LL_LOCAL] = '%', [LL_GLOBAL] = '@', [LL_METADATA] = '!', [LL_GROUP] = '#'};

static bool is_word_byte(char byte)
{
    char lower = (char)(byte | 0x20);
    return (lower >= 'a' && lower <= 'z') || (byte && strchr(DIGITS "._-$+", byte));
}

/* Returns whether a line ended. */
static bool skip_space(Scanner *s)
{
    const char *end = s->source->text + s->source->size;
    for (uint32_t line = s->line;; s->line++) {
        s->at += strspn(s->at, " \t");
        if (*s->at == ';')
            while (s->at < end && *s->at != '\n')
                s->at++;
        if (*s->at != '\n')
            return s->line != line;
        s->line_start = ++s->at;
    }
}

static void scan_string(Scanner *s, LlToken *token)
{
    const char *at = s->at + 1;
    const char *end = at + strcspn(at, "\"\n");
    if (*end != '"')
        diag_fail(s->arena->diag, token->loc, "missing closing \"");
    char *text = ARENA_ARRAY(s->arena, char, (size_t)(end - at) + 1);
    while (at < end) {
        char byte = *at++;
        char digits[3] = {0};
        if (byte == '\\' && end - at >= 2)
            memcpy(digits, at, 2);
        if (strspn(digits, DIGITS "abcdefABCDEF") == 2) {
            byte = (char)strtoul(digits, NULL, 16);
            at += 2;
        } else if (byte == '\\' && *at == '\\') {
            at++;
        }
        text[token->length++] = byte;
    }
    token->text = text;
    s->at = end + 1;
}

static void scan_token(Scanner *s, LlToken *token)
{
    if (*s->at == 0)
        diag_fail(s->arena->diag, token->loc,
                  "NUL byte in the IR; it must be text (clang -S -emit-llvm), saved as UTF-8");
    if (*s->at < ' ' || *s->at > '~')
        diag_fail(s->arena->diag, token->loc,
                  "stray byte 0x%02x: outside strings and comments, IR is plain ASCII",
                  (unsigned char)*s->at);
    const char *sigil = memchr(SIGILS, *s->at, sizeof SIGILS);
    token->kind = sigil ? (uint8_t)(sigil - SIGILS) : *s->at == '"' ? LL_STRING : LL_WORD;
    s->at += sigil != NULL;
    if (*s->at == '"') {
        scan_string(s, token);
    } else {
        while (is_word_byte(s->at[token->length]))
            token->length++;
        token->length += !sigil && token->length == 0;
        token->text = arena_string(s->arena, s->at, token->length);
        s->at += token->length;
    }
    if (!sigil && *s->at == ':') {
        token->kind = LL_LABEL;
        s->at++;
    }
}

const LlToken *ll_tokenize(Arena *arena, const SourceFile *source)
{
    Scanner s = {arena, source, source->text, source->text, 1};
    VEC(LlToken) tokens = {0};
    do {
        LlToken token = {.text = "", .starts_line = skip_space(&s) || tokens.count == 0};
        token.loc = (Loc){source, s.line, (uint32_t)(s.at - s.line_start) + 1};
        if (s.at < source->text + source->size)
            scan_token(&s, &token);
        else
            token.starts_line = true;
        VEC_PUSH(arena, &tokens, token);
    } while (VEC_LAST(&tokens).kind != LL_END);
    return tokens.items;
}

static const char *describe(LlReader *r, const LlToken *token)
{
    if (token->kind == LL_END)
        return "the end of the file";
    const char *sigil = token->kind < sizeof SIGILS ? &SIGILS[token->kind] : "";
    return arena_format(r->arena, "'%.1s%.100s'", sigil, token->text);
}

void ll_fail_expected(LlReader *r, const char *what)
{
    LL_FAIL(r, r->token->loc, "expected %s, found %s", what, describe(r, r->token));
}

void ll_refuse(LlReader *r, const LlToken *token)
{
    LL_FAIL(r, token->loc, "%s is not supported", describe(r, token));
}

bool ll_is(const LlToken *token, const char *word)
{
    return token->kind == LL_WORD && token->text[0] == word[0] && strcmp(token->text, word) == 0;
}

bool ll_accept(LlReader *r, const char *word)
{
    bool found = ll_is(r->token, word);
    r->token += found;
    return found;
}

void ll_expect(LlReader *r, const char *word)
{
    if (!ll_accept(r, word))
        ll_fail_expected(r, arena_format(r->arena, "'%s'", word));
}

const LlToken *ll_take(LlReader *r, LlTokenKind kind, const char *what)
{
    if (r->token->kind != kind)
        ll_fail_expected(r, what);
    return r->token++;
}

uint64_t ll_read_count(LlReader *r)
{
    const char *text = r->token->text;
    errno = 0;
    uint64_t count = strtoull(text, NULL, 10);
    if (r->token->kind != LL_WORD || text[strspn(text, DIGITS)] || errno)
        ll_fail_expected(r, "a number");
    r->token++;
    return count;
}

bool ll_list_continues(LlReader *r, uint64_t index, const char *closing)
{
    if (ll_accept(r, closing))
        return false;
    if (index && !ll_accept(r, ","))
        ll_fail_expected(r, arena_format(r->arena, "',' or '%s'", closing));
    return true;
}

void ll_skip(LlReader *r)
{
    const LlToken *first = r->token;
    int64_t depth = 0;
    do {
        if (r->token->kind == LL_END && depth == 0)
            ll_fail_expected(r, "more");
        if (r->token->kind == LL_END)
            LL_FAIL(r, first->loc, "this '%s' is never closed", first->text);
        if (r->token->kind == LL_WORD)
            depth += !!strchr("([{", r->token->text[0]) - !!strchr(")]}", r->token->text[0]);
        r->token++;
    } while (depth > 0);
}

void ll_skip_line(LlReader *r)
{
    do
        ll_skip(r);
    while (!r->token->starts_line);
}

void ll_descend(LlReader *r)
{
    if (++r->depth > LL_MAX_NESTING)
        LL_FAIL(r, r->token->loc, "nested too deeply: the limit is %d", LL_MAX_NESTING);
}
