/* Keywords, and moving through the tokens. */
#include "cfront/parse/parser.h"

#include <string.h>

#define OTHER_SPELLING(spelling, usual)                                                            \
    {                                                                                              \
        spelling, KEYWORD_OTHER, 0, usual                                                          \
    }
#define PLAIN(spelling)                                                                            \
    {                                                                                              \
        spelling, KEYWORD_OTHER, 0, NULL                                                           \
    }
#define REFUSED(spelling, what)                                                                    \
    {                                                                                              \
        spelling, KEYWORD_REFUSED, 0, what                                                         \
    }

static const Keyword keywords[] = {
    {"typedef", KEYWORD_STORAGE, STORAGE_TYPEDEF, NULL},
    {"extern", KEYWORD_STORAGE, STORAGE_EXTERN, NULL},
    {"static", KEYWORD_STORAGE, STORAGE_STATIC, NULL},
    {"auto", KEYWORD_STORAGE, STORAGE_AUTO, NULL},
    {"register", KEYWORD_STORAGE, STORAGE_AUTO, NULL},
    {"const", KEYWORD_QUALIFIER, QUALIFIER_CONST, NULL},
    {"volatile", KEYWORD_QUALIFIER, QUALIFIER_VOLATILE, NULL},
    {"restrict", KEYWORD_QUALIFIER, QUALIFIER_RESTRICT, NULL},
    {"void", KEYWORD_WORD, WORD_VOID, NULL},
    {"_Bool", KEYWORD_WORD, WORD_BOOL, NULL},
    {"char", KEYWORD_WORD, WORD_CHAR, NULL},
    {"short", KEYWORD_WORD, WORD_SHORT, NULL},
    {"int", KEYWORD_WORD, WORD_INT, NULL},
    {"long", KEYWORD_WORD, WORD_LONG, NULL},
    {"__int128", KEYWORD_WORD, WORD_INT128, NULL},
    {"__int128_t", KEYWORD_WORD, WORD_INT128, NULL},
    {"__uint128_t", KEYWORD_WORD, WORD_INT128 + WORD_UNSIGNED, NULL},
    {"_Float16", KEYWORD_WORD, WORD_HALF, NULL},
    {"float", KEYWORD_WORD, WORD_FLOAT, NULL},
    {"double", KEYWORD_WORD, WORD_DOUBLE, NULL},
    {"signed", KEYWORD_WORD, WORD_SIGNED, NULL},
    {"unsigned", KEYWORD_WORD, WORD_UNSIGNED, NULL},
    {"struct", KEYWORD_TAG, 0, NULL},
    {"union", KEYWORD_TAG, 0, NULL},
    {"enum", KEYWORD_TAG, 0, NULL},
    {"typeof", KEYWORD_TYPEOF, 0, NULL},
    {"__auto_type", KEYWORD_AUTO_TYPE, 0, NULL},
    {"__attribute__", KEYWORD_ATTRIBUTE, 0, NULL},
    {"_Alignas", KEYWORD_ATTRIBUTE, 0, NULL},
    {"inline", KEYWORD_FUNCTION, 0, NULL},
    {"_Noreturn", KEYWORD_FUNCTION, 0, NULL},
    {"_Atomic", KEYWORD_ATOMIC, 0, NULL},
    {"_Complex", KEYWORD_COMPLEX, 0, NULL},
    {"_Thread_local", KEYWORD_THREAD, 0, NULL},
    PLAIN("if"),
    PLAIN("else"),
    PLAIN("for"),
    PLAIN("while"),
    PLAIN("do"),
    PLAIN("switch"),
    PLAIN("case"),
    PLAIN("default"),
    PLAIN("break"),
    PLAIN("continue"),
    PLAIN("goto"),
    PLAIN("return"),
    PLAIN("sizeof"),
    PLAIN("_Alignof"),
    PLAIN("_Generic"),
    PLAIN("__real__"),
    PLAIN("__imag__"),
    OTHER_SPELLING("__real", "__real__"),
    OTHER_SPELLING("__imag", "__imag__"),
    PLAIN("_Static_assert"),
    OTHER_SPELLING("__const", "const"),
    OTHER_SPELLING("__const__", "const"),
    OTHER_SPELLING("__volatile", "volatile"),
    OTHER_SPELLING("__volatile__", "volatile"),
    OTHER_SPELLING("__restrict", "restrict"),
    OTHER_SPELLING("__restrict__", "restrict"),
    OTHER_SPELLING("__signed", "signed"),
    OTHER_SPELLING("__signed__", "signed"),
    OTHER_SPELLING("__inline", "inline"),
    OTHER_SPELLING("__inline__", "inline"),
    OTHER_SPELLING("__typeof", "typeof"),
    OTHER_SPELLING("__typeof__", "typeof"),
    OTHER_SPELLING("__alignof", "_Alignof"),
    OTHER_SPELLING("__alignof__", "_Alignof"),
    OTHER_SPELLING("__attribute", "__attribute__"),
    OTHER_SPELLING("__complex", "_Complex"),
    OTHER_SPELLING("__complex__", "_Complex"),
    OTHER_SPELLING("__thread", "_Thread_local"),
    OTHER_SPELLING("__asm", "asm"),
    OTHER_SPELLING("__asm__", "asm"),
    REFUSED("asm", "'asm' is"),
    REFUSED("_Imaginary", "'_Imaginary' is"),
    REFUSED("__label__", "'__label__' is"),
    REFUSED("_BitInt", "'_BitInt' is"),
};

bool token_is(const Token *token, const char *text)
{
    return *token->text == *text && strcmp(token->text, text) == 0 &&
           (token->kind == TOKEN_NAME || token->kind == TOKEN_PUNCTUATOR);
}

const Keyword *token_keyword(const Parser *p, const Token *token)
{
    if (token->kind != TOKEN_NAME)
        return NULL;
    return map_get(&p->keywords, token->text, strlen(token->text));
}

bool token_is_identifier(const Parser *p, const Token *token)
{
    return token->kind == TOKEN_NAME && !token_keyword(p, token);
}

/* Gives each keyword its usual spelling, and drops `__extension__`, which only silences gcc. */
void cursor_start(Parser *p, Tokens tokens)
{
    for (const Keyword *keyword = keywords; keyword < keywords + COUNT_OF(keywords); keyword++)
        *map_slot(p->arena, &p->keywords, keyword->spelling, strlen(keyword->spelling)) =
            (void *)keyword;
    Token *kept = tokens.items;
    VEC_FOR (token, &tokens) {
        const Keyword *keyword = token_keyword(p, token);
        if (keyword && keyword->role == KEYWORD_OTHER && keyword->text)
            token->text = keyword->text;
        if (!token_is(token, "__extension__"))
            *kept++ = *token;
    }
    p->token = p->first = tokens.items;
}

bool cursor_at(const Parser *p, const char *text)
{
    return token_is(p->token, text);
}

const Token *cursor_next(Parser *p)
{
    return p->token->kind == TOKEN_END ? p->token : p->token++;
}

bool cursor_accept(Parser *p, const char *text)
{
    if (!cursor_at(p, text))
        return false;
    cursor_next(p);
    return true;
}

static _Noreturn void fail_at(const Parser *p, Loc loc, const char *wanted)
{
    const Token *token = p->token;
    const Keyword *keyword = token_keyword(p, token);
    if (keyword && keyword->role == KEYWORD_REFUSED)
        REFUSE_AT(p, token->loc, "%s not supported", keyword->text);
    switch (token->kind) {
    case TOKEN_END:
        FAIL_AT(p, loc, "expected %s at the end of the input", wanted);
    case TOKEN_PRAGMA:
        FAIL_AT(p, loc, "expected %s before the pragma", wanted);
    case TOKEN_PRAGMA_END:
        FAIL_AT(p, loc, "expected %s at the end of the pragma", wanted);
    case TOKEN_OTHER:
        if (*token->text > ' ' && *token->text <= '~')
            FAIL_AT(p, token->loc, "stray '%s' in the program", token->text);
        FAIL_AT(p, token->loc, "stray byte 0x%02x in the program%s", (unsigned char)*token->text,
                *token->text & 0x80 ? ": retype this space, quote or sign in ASCII" : "");
    default:
        FAIL_AT(p, loc, "expected %s before '%.40s'", wanted, token->text);
    }
}

void cursor_fail(const Parser *p, const char *wanted)
{
    fail_at(p, p->token->loc, wanted);
}

/* What is missing from the end of a line is reported there, and not on the next line. */
static Loc place_of_gap(const Parser *p)
{
    if (p->token == p->first)
        return p->token->loc;
    const Token *last = p->token - 1;
    if (last->loc.file == p->token->loc.file && last->loc.line == p->token->loc.line)
        return p->token->loc;
    Loc end = last->loc;
    end.column += (uint32_t)strlen(last->text);
    return end;
}

Loc cursor_expect(Parser *p, const char *text)
{
    if (!cursor_at(p, text))
        fail_at(p, place_of_gap(p), arena_format(p->arena, "'%s'", text));
    return cursor_next(p)->loc;
}

const Token *cursor_identifier(Parser *p)
{
    if (!token_is_identifier(p, p->token))
        cursor_fail(p, "a name");
    return cursor_next(p);
}

void cursor_skip_group(Parser *p)
{
    cursor_expect(p, "(");
    for (size_t open = 1; open > 0; cursor_next(p)) {
        if (p->token->kind == TOKEN_END || p->token->kind == TOKEN_PRAGMA_END)
            cursor_fail(p, "')'");
        if (cursor_at(p, "("))
            open++;
        else if (cursor_at(p, ")"))
            open--;
    }
}

void cursor_descend(Parser *p)
{
    if (++p->depth > NESTING_LIMIT)
        FAIL_AT(p, p->token->loc, "nested too deeply: the limit is %d levels", NESTING_LIMIT);
}

void cursor_ascend(Parser *p)
{
    p->depth--;
}
