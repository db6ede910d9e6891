/* The specifiers that open a declaration. */
#include "cfront/parse/parser.h"

#include "cfront/tree/spell.h"

/* Each integer type is listed once, without `int` and `signed` where those add nothing. */
static const struct {
    unsigned words;
    TypeKind kind;
} basic_types[] = {
    {WORD_VOID, TYPE_VOID},
    {WORD_BOOL, TYPE_BOOL},
    {WORD_CHAR, TYPE_CHAR},
    {WORD_CHAR + WORD_SIGNED, TYPE_SCHAR},
    {WORD_CHAR + WORD_UNSIGNED, TYPE_UCHAR},
    {WORD_SHORT, TYPE_SHORT},
    {WORD_SHORT + WORD_UNSIGNED, TYPE_USHORT},
    {0, TYPE_INT},
    {WORD_UNSIGNED, TYPE_UINT},
    {WORD_LONG, TYPE_LONG},
    {WORD_LONG + WORD_UNSIGNED, TYPE_ULONG},
    {2 * WORD_LONG, TYPE_LLONG},
    {2 * WORD_LONG + WORD_UNSIGNED, TYPE_ULLONG},
    {WORD_INT128, TYPE_INT128},
    {WORD_INT128 + WORD_SIGNED, TYPE_INT128},
    {WORD_INT128 + WORD_UNSIGNED, TYPE_UINT128},
    {WORD_HALF, TYPE_HALF},
    {WORD_FLOAT, TYPE_FLOAT},
    {WORD_DOUBLE, TYPE_DOUBLE},
    {WORD_LONG + WORD_DOUBLE, TYPE_LDOUBLE},
};

/* Every beginning of a valid run of words is valid too, so this is asked after each word. */
static const CType *type_of_words(Parser *p, unsigned words, Loc loc)
{
    unsigned of_int = WORD_SHORT | 3 * WORD_LONG | WORD_INT | WORD_SIGNED | WORD_UNSIGNED;
    if (!(words & ~of_int))
        words &= ~(unsigned)(WORD_INT | (words & WORD_UNSIGNED ? 0 : WORD_SIGNED));
    for (size_t i = 0; i < COUNT_OF(basic_types); i++)
        if (basic_types[i].words == words)
            return type_basic(basic_types[i].kind);
    FAIL_AT(p, loc, "these type specifiers do not go together");
}

static const Symbol *typedef_named(const Parser *p, const Token *token)
{
    const Symbol *symbol = token->kind == TOKEN_NAME ? scope_find(&p->names, token->text) : NULL;
    return symbol && symbol->kind == SYMBOL_TYPEDEF ? symbol : NULL;
}

static bool is_unknown_vector(const Parser *p, const Token *token)
{
    return token->kind == TOKEN_NAME && !scope_find(&p->names, token->text) &&
           is_intrinsic_type(token->text);
}

bool starts_type(const Parser *p, const Token *token)
{
    const Keyword *keyword = token_keyword(p, token);
    return keyword ? keyword->role != KEYWORD_OTHER
                   : typedef_named(p, token) || is_unknown_vector(p, token);
}

/* typeof: "typeof" "(" (type-name | expression) ")" */
static const CType *parse_typeof(Parser *p)
{
    cursor_next(p);
    cursor_expect(p, "(");
    cursor_descend(p);
    const CType *type = starts_type(p, p->token) ? parse_type_name(p) : parse_expression(p)->type;
    cursor_ascend(p);
    cursor_expect(p, ")");
    return type->field ? type_unqualified(p->arena, type) : type;
}

/* qualifiers: {qualifier | attributes} */
unsigned parse_qualifiers(Parser *p, Attributes *attributes)
{
    for (unsigned qualifiers = 0;; cursor_next(p)) {
        parse_attributes(p, attributes);
        const Keyword *keyword = token_keyword(p, p->token);
        if (!keyword || keyword->role != KEYWORD_QUALIFIER)
            return qualifiers;
        qualifiers |= keyword->value;
    }
}

typedef struct {
    Specifiers specifiers;
    Loc loc;
    unsigned words;
    bool allow_storage, has_type, is_atomic, is_complex;
} Reading;

static void read_type(Parser *p, Reading *r, const Keyword *keyword)
{
    if (r->has_type && !(keyword->role == KEYWORD_WORD && r->words))
        FAIL_AT(p, p->token->loc, "a second type in one declaration; is a ';' missing?");
    r->has_type = true;
    if (keyword->role == KEYWORD_TAG) {
        r->specifiers.type = parse_tag_specifier(p);
    } else if (keyword->role == KEYWORD_TYPEOF) {
        r->specifiers.type = parse_typeof(p);
    } else if (keyword->role == KEYWORD_WORD) {
        r->words += keyword->value;
        r->specifiers.type = type_of_words(p, r->words, r->loc);
        cursor_next(p);
    } else if (r->allow_storage) {
        cursor_next(p);
    } else {
        cursor_fail(p, "a type");
    }
}

static void read_typedef_name(Parser *p, Reading *r, const Symbol *alias)
{
    CType *type = type_copy(p->arena, alias->type);
    type->alias = alias->loc.file ? alias : NULL;
    r->specifiers.type = type;
    r->has_type = true;
    cursor_next(p);
}

static void read_unknown_vector(Parser *p, Reading *r)
{
    const char *name = cursor_next(p)->text;
    const char *refusal = arena_format(p->arena, "intrinsics are not supported: '%s'", name);
    r->specifiers.type = opaque_type(p, name, refusal, 0);
    r->has_type = true;
}

/* atomic: "_Atomic" ["(" type-name ")"] */
static void read_atomic(Parser *p, Reading *r)
{
    cursor_next(p);
    r->is_atomic = true;
    if (r->has_type || !cursor_accept(p, "("))
        return;
    cursor_descend(p);
    r->specifiers.type = parse_type_name(p);
    r->has_type = true;
    cursor_ascend(p);
    cursor_expect(p, ")");
}

/* False at the end of the specifiers. */
static bool read_specifier(Parser *p, Reading *r)
{
    Attributes *attributes = &r->specifiers.attributes;
    r->specifiers.qualifiers |= parse_qualifiers(p, attributes);
    const Keyword *keyword = token_keyword(p, p->token);
    if (!keyword) {
        const Symbol *alias = r->has_type ? NULL : typedef_named(p, p->token);
        if (alias)
            read_typedef_name(p, r, alias);
        else if (!r->has_type && is_unknown_vector(p, p->token))
            read_unknown_vector(p, r);
        else
            return false;
        return true;
    }
    switch (keyword->role) {
    case KEYWORD_OTHER:
        return false;
    case KEYWORD_REFUSED:
        cursor_fail(p, "a type");
    case KEYWORD_STORAGE:
        if (r->specifiers.storage || (!r->allow_storage && keyword->value != STORAGE_AUTO))
            FAIL_AT(p, p->token->loc, "'%s' is not allowed here", keyword->spelling);
        r->specifiers.storage = keyword->value;
        cursor_next(p);
        return true;
    case KEYWORD_FUNCTION:
        *(token_is(cursor_next(p), "inline") ? &attributes->is_inline
                                             : &attributes->never_returns) = true;
        return true;
    case KEYWORD_THREAD:
        attributes->refusal = fault_new(p, p->token->loc, "'_Thread_local' is not supported", true);
        cursor_next(p);
        return true;
    case KEYWORD_ATOMIC:
        read_atomic(p, r);
        return true;
    case KEYWORD_COMPLEX:
        r->is_complex = true;
        cursor_next(p);
        return true;
    default:
        read_type(p, r, keyword);
        return true;
    }
}

static const CType *complex_of(Parser *p, const CType *part)
{
    if (type_is_float(part) && part->kind != TYPE_HALF)
        return type_complex(part->kind);
    const char *spelling = arena_format(p->arena, "%s _Complex", spell_type(p->arena, part));
    return opaque_type(p, spelling, NULL, 0);
}

/* specifiers: {storage | qualifier | attributes | "inline" | type-specifier} */
Specifiers parse_specifiers(Parser *p, bool allow_storage)
{
    Reading r = {.loc = p->token->loc, .allow_storage = allow_storage};
    const Token *start = p->token;
    while (read_specifier(p, &r))
        continue;
    if (r.is_complex && !r.has_type) {
        r.specifiers.type = type_basic(TYPE_DOUBLE);
        r.has_type = true;
    }
    /* A name before another, or before a `*`, was meant as a type. */
    if (!r.has_type && p->is_c89 && p->token->kind != TOKEN_END &&
        (p->token > start || (p->scope == 0 && token_is(p->token + 1, "("))) &&
        !(token_is_identifier(p, p->token) &&
          (token_is_identifier(p, p->token + 1) || token_is(p->token + 1, "*")))) {
        r.specifiers.type = type_basic(TYPE_INT);
        r.has_type = true;
    }
    if (!r.has_type && token_is_identifier(p, p->token))
        fail_unknown_name(p, "unknown type name");
    if (!r.has_type)
        cursor_fail(p, "a type");
    const CType *type = r.specifiers.type;
    if (!type)
        return r.specifiers;
    if (r.is_complex)
        type = complex_of(p, type);
    if (r.is_atomic)
        type = opaque_atomic(p, type);
    if (r.specifiers.qualifiers & QUALIFIER_RESTRICT && type->kind != TYPE_POINTER)
        FAIL_AT(p, r.loc, "only a pointer can be 'restrict'");
    r.specifiers.type = type_qualified(p->arena, type, r.specifiers.qualifiers);
    return r.specifiers;
}
