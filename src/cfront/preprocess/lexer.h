/* Bytes to preprocessing tokens. */
#ifndef CFRONT_PREPROCESS_LEXER_H
#define CFRONT_PREPROCESS_LEXER_H

#include "cfront/token.h"

#include <string.h>

typedef struct {
    const char *text;
    Loc loc;
    TokenKind kind;
    bool after_space;
    bool starts_line;
    bool painted; /* met inside its own expansion, so never to be expanded */
} PpToken;

typedef VEC(PpToken) PpTokens;

typedef struct {
    Arena *arena;
    const char *text, *at, *end; /* with continued lines joined */
    VEC(uint32_t) line_starts;   /* where in `text` each line of the file begins */
    uint32_t line;               /* index of the line that `at` was last seen on */
    const SourceFile *presumed;  /* the file as #line has renamed it */
    uint32_t line_shift;         /* what #line adds to a line's number, modulo 2^32 */
    bool at_line_start, after_space;
} Lexer;

void lexer_open(Lexer *lexer, Arena *arena, const SourceFile *file);

/* Gives TOKEN_END at the end of the file, as often as it is called. A quote that is not closed
 * makes the rest of its line one TOKEN_OTHER, since skipped text may hold such things. */
PpToken lexer_next(Lexer *lexer);

/* Whether the next token is on another line, or there is none. */
bool lexer_line_ended(Lexer *lexer);

/* Where reading has got to. */
Loc lexer_loc(Lexer *lexer);

/* The first byte of the next token; 0 at the end. */
char lexer_peek(Lexer *lexer);

/* Gives the line after the one that ends next this number, and the file this name unless NULL. */
void lexer_renumber(Lexer *lexer, uint32_t number, const char *name);

/* Sets the token's kind and text. False unless `text` is exactly one token. */
bool lexer_classify(const char *text, PpToken *token);

static inline bool pp_is(PpToken token, const char *text)
{
    return token.text[0] == text[0] && strcmp(token.text, text) == 0;
}

#endif
