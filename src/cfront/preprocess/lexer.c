#include "cfront/preprocess/lexer.h"

#include "base/source.h"

typedef struct {
    const char *spelling, *meaning;
} Punctuator;

/* Longest first, so that the first match is the one to take. */
static const Punctuator COMPOUND_PUNCTUATORS[] = {
    {"%:%:", "##"}, {"...", "..."}, {"<<=", "<<="}, {">>=", ">>="}, {"->", "->"}, {"++", "++"},
    {"--", "--"},   {"<<", "<<"},   {">>", ">>"},   {"<=", "<="},   {">=", ">="}, {"==", "=="},
    {"!=", "!="},   {"&&", "&&"},   {"||", "||"},   {"*=", "*="},   {"/=", "/="}, {"%=", "%="},
    {"+=", "+="},   {"-=", "-="},   {"&=", "&="},   {"^=", "^="},   {"|=", "|="}, {"##", "##"},
    {"<:", "["},    {":>", "]"},    {"<%", "{"},    {"%>", "}"},    {"%:", "#"},
};

/* Each is followed by a 0, so a match is its own string. */
static const char SINGLE_PUNCTUATORS[] =
    "[\0]\0(\0)\0,\0;\0+\0-\0*\0{\0}\0.\0&\0~\0!\0/\0%\0<\0>\0^\0|\0?\0:\0=\0#";

/* Spaces, quotes, dashes and signs that come with pasted text. They are no part of a name. */
static const struct {
    uint32_t first, last;
} NOT_LETTERS[] = {
    {0x00, 0xb4},     {0xb6, 0xbf},     {0xd7, 0xd7},     {0xf7, 0xf7},
    {0x2000, 0x206f}, {0x2190, 0x2bff}, {0x3000, 0x3003}, {0xfeff, 0xfeff},
};

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* The length of the UTF-8 sequence at `at`, or 1 with a code of 0 if there is none. */
static size_t decode_utf8(const char *at, uint32_t *code)
{
    unsigned char lead = (unsigned char)*at;
    *code = 0;
    if (lead < 0xc2 || lead > 0xf4)
        return 1;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t bits = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 1;
        bits = bits << 6 | (at[i] & 0x3f);
    }
    *code = bits;
    return length;
}

/* The length of the letter or digit at `at`; 0 if it is something else. */
static size_t name_character(const char *at)
{
    char lower = (char)(*at | 0x20);
    if ((lower >= 'a' && lower <= 'z') || is_digit(*at) || *at == '_' || *at == '$')
        return 1;
    uint32_t code = 0;
    size_t length = decode_utf8(at, &code);
    for (size_t i = 0; i < COUNT_OF(NOT_LETTERS); i++)
        if (code >= NOT_LETTERS[i].first && code <= NOT_LETTERS[i].last)
            return 0;
    return length;
}

static const char *scan_name(const char *at)
{
    for (size_t length = name_character(at); length; length = name_character(at))
        at += length;
    return at;
}

static const char *scan_number(const char *at)
{
    for (;;) {
        at = scan_name(at);
        bool exponent_sign = (*at == '+' || *at == '-') && is_one_of(at[-1], "eEpP");
        if (*at != '.' && !exponent_sign)
            return at;
        at++;
    }
}

static const char *scan_quoted(const char *at, TokenKind *kind)
{
    char quote = *at++;
    for (; *at && *at != '\n'; at++) {
        if (*at == quote) {
            *kind = quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
            return at + 1;
        }
        if (*at == '\\' && at[1] && at[1] != '\n')
            at++;
    }
    *kind = TOKEN_OTHER;
    return at;
}

/* The opening quote, if a string or a character constant starts at `at`. */
static const char *opening_quote(const char *at)
{
    if (at[0] == 'u' && at[1] == '8' && at[2] == '"')
        return at + 2;
    if (*at == 'u' || *at == 'U' || *at == 'L')
        at++;
    return *at == '"' || *at == '\'' ? at : NULL;
}

static const char *scan_punctuator(const char *at, const char **text)
{
    bool may_be_compound = is_one_of(at[1], ":.<>+-=&|#%");
    for (size_t i = 0; may_be_compound && i < COUNT_OF(COMPOUND_PUNCTUATORS); i++) {
        const char *spelling = COMPOUND_PUNCTUATORS[i].spelling;
        if (*spelling == *at && strncmp(at, spelling, strlen(spelling)) == 0) {
            *text = COMPOUND_PUNCTUATORS[i].meaning;
            return at + strlen(spelling);
        }
    }
    *text = memchr(SINGLE_PUNCTUATORS, *at, sizeof SINGLE_PUNCTUATORS);
    uint32_t code = 0;
    return at + decode_utf8(at, &code);
}

/* Returns the end of the token at `at`. Sets its kind, and its text if that is a constant. */
static const char *scan(const char *at, PpToken *token)
{
    token->text = NULL;
    const char *quote = opening_quote(at);
    if (quote)
        return scan_quoted(quote, &token->kind);
    if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
        token->kind = TOKEN_NUMBER;
        return scan_number(at);
    }
    if (name_character(at)) {
        token->kind = TOKEN_NAME;
        return scan_name(at);
    }
    const char *end = scan_punctuator(at, &token->text);
    token->kind = token->text ? TOKEN_PUNCTUATOR : TOKEN_OTHER;
    return end;
}

bool lexer_classify(const char *text, PpToken *token)
{
    const char *end = scan(text, token);
    if (!token->text)
        token->text = text;
    return *end == 0 && token->kind != TOKEN_OTHER;
}

/* Like GCC, this allows blanks between the backslash and the end of the line. */
static size_t continuation_length(const char *at)
{
    if (*at != '\\')
        return 0;
    size_t length = 1 + strspn(at + 1, " \t");
    return at[length] == '\n' ? length + 1 : 0;
}

void lexer_open(Lexer *lexer, Arena *arena, const SourceFile *file)
{
    file = source_normalize(arena, file);
    *lexer = (Lexer){.arena = arena, .presumed = file, .at_line_start = true};
    char *text = ARENA_ARRAY(arena, char, file->size + 1);
    uint32_t size = 0;
    VEC_PUSH(arena, &lexer->line_starts, 0);
    for (const char *at = file->text; at < file->text + file->size;) {
        size_t skipped = continuation_length(at);
        if (!skipped)
            text[size++] = *at;
        at += skipped ? skipped : 1;
        if (at[-1] == '\n')
            VEC_PUSH(arena, &lexer->line_starts, size);
    }
    lexer->text = lexer->at = text;
    lexer->end = text + size;
}

Loc lexer_loc(Lexer *lexer)
{
    uint32_t offset = (uint32_t)(lexer->at - lexer->text);
    const uint32_t *starts = lexer->line_starts.items;
    while (lexer->line + 1 < lexer->line_starts.count && starts[lexer->line + 1] <= offset)
        lexer->line++;
    return (Loc){lexer->presumed, lexer->line + 1 + lexer->line_shift,
                 offset - starts[lexer->line] + 1};
}

static bool skip_comment(Lexer *lexer)
{
    if (lexer->at[0] != '/' || (lexer->at[1] != '/' && lexer->at[1] != '*'))
        return false;
    const char *body = lexer->at + 2;
    size_t left = (size_t)(lexer->end - body);
    if (lexer->at[1] == '/') {
        const char *newline = memchr(body, '\n', left);
        lexer->at = newline ? newline : lexer->end;
        return true;
    }
    for (; body < lexer->end; body++) {
        if (body[0] == '*' && body[1] == '/') {
            lexer->at = body + 2;
            return true;
        }
    }
    diag_fail(lexer->arena->diag, lexer_loc(lexer), "unterminated comment");
}

static void skip_blanks(Lexer *lexer)
{
    for (;; lexer->after_space = true) {
        if (*lexer->at == ' ' || *lexer->at == '\t' || *lexer->at == '\f' || *lexer->at == '\v')
            lexer->at++;
        else if (!skip_comment(lexer))
            return;
    }
}

bool lexer_line_ended(Lexer *lexer)
{
    skip_blanks(lexer);
    return lexer->at == lexer->end || *lexer->at == '\n';
}

char lexer_peek(Lexer *lexer)
{
    while (lexer_line_ended(lexer) && lexer->at < lexer->end) {
        lexer->at++;
        lexer->at_line_start = lexer->after_space = true;
    }
    return *lexer->at;
}

PpToken lexer_next(Lexer *lexer)
{
    char first = lexer_peek(lexer);
    PpToken token = {.text = "",
                     .loc = lexer_loc(lexer),
                     .after_space = lexer->after_space,
                     .starts_line = lexer->at_line_start};
    if (lexer->at == lexer->end)
        return token;
    if (first == 0)
        diag_fail(lexer->arena->diag, token.loc,
                  "NUL byte in the source; if the file is UTF-16, save it as UTF-8");
    const char *start = lexer->at;
    lexer->at = scan(start, &token);
    if (!token.text)
        token.text = arena_string(lexer->arena, start, (size_t)(lexer->at - start));
    lexer->at_line_start = lexer->after_space = false;
    return token;
}

void lexer_renumber(Lexer *lexer, uint32_t number, const char *name)
{
    lexer->line_shift += number - (lexer_loc(lexer).line + 1);
    /* It has no text: the line of that number in this file is not the one to quote. */
    SourceFile presumed = {.name = name ? name : lexer->presumed->name};
    lexer->presumed = arena_copy(lexer->arena, &presumed, sizeof presumed);
}
