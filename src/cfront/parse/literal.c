/* Numbers, characters and strings. */
#include "cfront/parse/parser.h"

#include "cfront/tree/complex.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NO_DIGIT = 16, LAST_CODE_POINT = 0x10ffff };

static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : NO_DIGIT;
}

/* Reads up to `limit` digits. A value beyond 64 bits stays beyond them. */
static IrBits read_digits(const char **text, unsigned base, size_t limit)
{
    IrBits value = 0;
    for (; limit > 0 && digit_value(**text) < base; limit--, ++*text)
        if (value <= UINT64_MAX)
            value = value * base + digit_value(**text);
    return value;
}

static _Noreturn void fail_number(Site at, const char *text)
{
    SITE_FAIL(at, "'%.40s' is not a valid number", text);
}

static bool skip_unsigned_suffix(const char **text)
{
    bool found = **text == 'u' || **text == 'U';
    *text += found;
    return found;
}

static Expr *integer_literal(Site at, const char *text, unsigned base)
{
    const char *digits = text + (base == 16 || base == 2 ? 2 : 0), *rest = digits;
    IrBits value = read_digits(&rest, base, SIZE_MAX);
    bool has_digits = rest > digits, is_unsigned = skip_unsigned_suffix(&rest);
    size_t longs = *rest != 'l' && *rest != 'L' ? 0 : rest[1] == *rest ? 2 : 1;
    rest += longs;
    is_unsigned = is_unsigned || skip_unsigned_suffix(&rest);
    if (*rest && strchr("ijIJ", *rest))
        SITE_REFUSE(at, "complex integers are not supported");
    if (*rest || !has_digits)
        fail_number(at, text);
    if (value > UINT64_MAX)
        SITE_FAIL(at, "the integer is too large for 64 bits");
    /* As in gcc, a decimal number that no signed 64-bit type holds is an __int128. */
    for (TypeKind kind = TYPE_INT + 2 * longs;; kind++) {
        const CType *type = type_basic(kind);
        bool allowed = type_is_signed(type) ? !is_unsigned : is_unsigned || base != 10;
        if (allowed && value <= ir_ones(type_ir(type)) >> type_is_signed(type))
            return expr_constant(at, type, value);
    }
}

static Expr *float_literal(Site at, const char *text, unsigned base)
{
    /* The process's locale may have another decimal point. */
    locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale)
        SITE_FAIL(at, "out of memory");
    char *end = NULL;
    float single = strtof_l(text, NULL, locale);
    double value = strtod_l(text, &end, locale);
    long double extended = strtold_l(text, NULL, locale);
    freelocale(locale);
    if (base == 16 && !strpbrk(text, "pP"))
        fail_number(at, text);
    /* The mark of an imaginary number may stand before the rest of the suffix or after it. */
    size_t length = strlen(end);
    bool leads = length && strchr("ijIJ", *end), trails = length && strchr("ijIJ", end[length - 1]);
    const char *suffix = arena_string(at.arena, end + leads, length - (leads || trails));
    Expr *number = NULL;
    if (!*suffix || strcasecmp(suffix, "f64") == 0 || strcasecmp(suffix, "f32x") == 0)
        number = expr_float(at, type_basic(TYPE_DOUBLE), value);
    else if (strcasecmp(suffix, "f") == 0 || strcasecmp(suffix, "f32") == 0)
        number = expr_float(at, type_basic(TYPE_FLOAT), single);
    else if (strcasecmp(suffix, "l") == 0 || strcasecmp(suffix, "f64x") == 0)
        number = expr_float(at, type_basic(TYPE_LDOUBLE), extended);
    else if (strcasecmp(end, "f16") == 0)
        return expr_with_excess(at, expr_float(at, type_basic(TYPE_FLOAT), single));
    else if (strcasecmp(suffix, "q") == 0 || strcasecmp(suffix, "f128") == 0)
        SITE_REFUSE(at, "'_Float128' is not supported");
    else
        fail_number(at, text);
    return leads || trails ? complex_new(at, expr_constant(at, number->type, 0), number) : number;
}

Expr *parse_number(Parser *p)
{
    const Token *token = cursor_next(p);
    const char *text = token->text;
    unsigned base = strncasecmp(text, "0x", 2) == 0   ? 16
                    : strncasecmp(text, "0b", 2) == 0 ? 2
                    : *text == '0'                    ? 8
                                                      : 10;
    if (strpbrk(text, base == 16 ? ".pP" : ".eE"))
        return float_literal(site_at(p, token->loc), text, base);
    return integer_literal(site_at(p, token->loc), text, base);
}

static const CType *element_for_prefix(const char *text)
{
    switch (*text) {
    case 'L':
        return type_basic(WCHAR_MIN < 0 ? TYPE_INT : TYPE_UINT);
    case 'U':
        return type_basic(TYPE_UINT);
    case 'u':
        return type_basic(text[1] == '8' ? TYPE_CHAR : TYPE_USHORT);
    default:
        return type_basic(TYPE_CHAR);
    }
}

/* Adds a code point in the string's own encoding: UTF-8, UTF-16 or UTF-32. */
static void add_code_point(Site at, StringLiteral *string, uint32_t code)
{
    uint64_t size = type_size(string->element);
    if (size == 1 && code >= 0x80) {
        unsigned more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        VEC_PUSH(at.arena, &string->units, (0xff80U >> more & 0xff) | code >> 6 * more);
        while (more-- > 0)
            VEC_PUSH(at.arena, &string->units, 0x80 | (code >> 6 * more & 0x3f));
    } else if (size == 2 && code >= 0x10000) {
        VEC_PUSH(at.arena, &string->units, 0xd800 + ((code - 0x10000) >> 10));
        VEC_PUSH(at.arena, &string->units, 0xdc00 + (code & 0x3ff));
    } else {
        VEC_PUSH(at.arena, &string->units, code);
    }
}

static uint32_t read_utf8(const char **text)
{
    uint32_t code = (unsigned char)*(*text)++;
    unsigned more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : code >= 0xc0 ? 1 : 0;
    if (more)
        code &= 0x3fU >> more;
    for (; more > 0 && (**text & 0xc0) == 0x80; more--)
        code = code << 6 | (*(*text)++ & 0x3f);
    return code;
}

/* `text` is just past the backslash. Returns where the escape ends. */
static const char *add_escape(Site at, StringLiteral *string, const char *text)
{
    static const char letters[] = "abefnrtv\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
    const char *letter = *text ? strchr(letters, *text) : NULL, *end = text + 1;
    IrBits value = 0;
    if (letter) {
        value = (unsigned char)meanings[letter - letters];
    } else if (*text == 'u' || *text == 'U') {
        size_t digits = *text == 'u' ? 4 : 8;
        value = read_digits(&end, 16, digits);
        if (end != text + 1 + digits || value > LAST_CODE_POINT)
            SITE_FAIL(at, "invalid universal character name");
        add_code_point(at, string, (uint32_t)value);
        return end;
    } else if (*text == 'x' && digit_value(*end) < 16) {
        value = read_digits(&end, 16, SIZE_MAX);
    } else if (digit_value(*text) < 8) {
        end = text;
        value = read_digits(&end, 8, 3);
    } else {
        SITE_FAIL(at, "unknown escape sequence '\\%.1s'", text);
    }
    if (value > ir_ones(type_ir(string->element)))
        SITE_FAIL(at, "the escape sequence is out of range");
    VEC_PUSH(at.arena, &string->units, (uint32_t)value);
    return end;
}

static void add_token(Parser *p, StringLiteral *string, const Token *token)
{
    Site at = site_at(p, token->loc);
    const char *end = token->text + strlen(token->text) - 1;
    for (const char *text = token->text + strcspn(token->text, "'\"") + 1; text < end;) {
        if (*text == '\\')
            text = add_escape(at, string, text + 1);
        else if (string->element->kind == TYPE_CHAR)
            VEC_PUSH(p->arena, &string->units, (unsigned char)*text++);
        else
            add_code_point(at, string, read_utf8(&text));
    }
}

Expr *parse_character(Parser *p)
{
    const Token *token = cursor_next(p);
    Site at = site_at(p, token->loc);
    StringLiteral string = {.element = element_for_prefix(token->text)};
    add_token(p, &string, token);
    bool is_plain = string.element->kind == TYPE_CHAR;
    if (string.units.count == 0 || string.units.count > (is_plain ? sizeof(int32_t) : 1))
        SITE_FAIL(at, "a character constant must hold one character");
    uint32_t value = 0;
    VEC_FOR (unit, &string.units)
        value = value << 8 | *unit;
    if (string.units.count > 1)
        return expr_integer(at, TYPE_INT, value);
    Expr *character = expr_constant(at, string.element, value);
    return is_plain ? expr_convert(at, character, type_basic(TYPE_INT)) : character;
}

/* string: one or more string tokens */
StringLiteral parse_string(Parser *p)
{
    if (p->token->kind != TOKEN_STRING)
        cursor_fail(p, "a string");
    StringLiteral string = {.element = type_basic(TYPE_CHAR)};
    for (const Token *token = p->token; token->kind == TOKEN_STRING; token++)
        if (*token->text != '"')
            string.element = element_for_prefix(token->text);
    while (p->token->kind == TOKEN_STRING)
        add_token(p, &string, cursor_next(p));
    return string;
}

StringLiteral string_from_text(Parser *p, const char *text)
{
    StringLiteral string = {.element = type_basic(TYPE_CHAR)};
    while (*text)
        VEC_PUSH(p->arena, &string.units, (unsigned char)*text++);
    return string;
}

const char *string_to_text(Parser *p, const StringLiteral *string)
{
    char *text = ARENA_ARRAY(p->arena, char, (size_t)string->units.count + 1);
    for (uint32_t i = 0; i < string->units.count; i++)
        text[i] = (char)string->units.items[i];
    return text;
}

Expr *string_object(Parser *p, const StringLiteral *string, Loc loc)
{
    Site at = site_at(p, loc);
    const CType *type = type_sized_array(p->arena, string->element, string->units.count + 1, loc);
    Symbol *object = scope_new_symbol(p, SYMBOL_GLOBAL, NULL, type, loc);
    object->defined = object->read_only = true;
    object->initializer = ARENA_NEW(p->arena, Initializer);
    uint64_t size = type_size(string->element);
    for (uint32_t i = 0; i < string->units.count; i++)
        VEC_PUSH(p->arena, &object->initializer->items,
                 (InitItem){i * size, size,
                            expr_constant(at, string->element, string->units.items[i]), NULL});
    return expr_symbol(at, object);
}
