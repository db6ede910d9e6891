/* Tokens, as the preprocessor hands them to the parser. */
#ifndef CFRONT_TOKEN_H
#define CFRONT_TOKEN_H

#include "base/vec.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME,       /* identifiers and keywords */
    TOKEN_NUMBER,     /* a preprocessing number, not yet checked */
    TOKEN_CHARACTER,  /* spelled with its prefix and quotes */
    TOKEN_STRING,     /* likewise; neighbours are not joined */
    TOKEN_PUNCTUATOR, /* digraphs are spelled as what they stand for */
    TOKEN_OTHER,      /* a stray byte */
    TOKEN_PRAGMA,     /* opens a pragma that the parser must see; its tokens follow, expanded */
    TOKEN_PRAGMA_END,
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text; /* never NULL */
    Loc loc;          /* for a token of a macro's body, where the macro was used */
    bool after_space;
    bool in_header;        /* it is not in the source itself */
    bool in_system_header; /* one of the C library's or a built-in one */
    bool is_public;        /* by `#pragma GCC visibility` */
    uint8_t packing;       /* the most alignment that `#pragma pack` leaves a member; 0 for any */
} Token;

typedef VEC(Token) Tokens;

#endif
