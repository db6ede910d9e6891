/* The expressions of #if, in which every integer is as wide as intmax_t. */
#include "base/names.h"
#include "cfront/parse/parse.h"
#include "cfront/preprocess/internal.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} Integer;

typedef struct {
    Preprocessor *pp;
    PpToken token;
    unsigned depth;
    unsigned unevaluated; /* how many enclosing operands &&, || or ?: have passed over */
} Parser;

typedef enum {
    LOGICAL_OR,
    LOGICAL_AND,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    EQUAL,
    UNEQUAL,
    LESS,
    GREATER,
    AT_MOST,
    AT_LEAST,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    PLUS,
    MINUS,
    TIMES,
    QUOTIENT,
    REMAINDER,
    NO_OPERATOR,
} Operator;

static const struct {
    const char *text;
    int precedence;
} OPERATORS[] = {
    [LOGICAL_OR] = {"||", 1},  [LOGICAL_AND] = {"&&", 2}, [BIT_OR] = {"|", 3},
    [BIT_XOR] = {"^", 4},      [BIT_AND] = {"&", 5},      [EQUAL] = {"==", 6},
    [UNEQUAL] = {"!=", 6},     [LESS] = {"<", 7},         [GREATER] = {">", 7},
    [AT_MOST] = {"<=", 7},     [AT_LEAST] = {">=", 7},    [SHIFT_LEFT] = {"<<", 8},
    [SHIFT_RIGHT] = {">>", 8}, [PLUS] = {"+", 9},         [MINUS] = {"-", 9},
    [TIMES] = {"*", 10},       [QUOTIENT] = {"/", 10},    [REMAINDER] = {"%", 10},
    [NO_OPERATOR] = {"", 0},
};

static const char *const INTEGER_SUFFIXES[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu"};

static Integer parse_expression(Parser *parser);

static Integer truth(bool value)
{
    return (Integer){value, false};
}

static bool is_negative(Integer value)
{
    return !value.is_unsigned && (int64_t)value.bits < 0;
}

static void advance(Parser *parser)
{
    parser->token = pp_next(parser->pp);
}

static bool accept(Parser *parser, const char *text)
{
    bool found = pp_is(parser->token, text);
    if (found)
        advance(parser);
    return found;
}

static void descend(Parser *parser)
{
    if (++parser->depth > PP_MAX_NESTING)
        PP_FAIL(parser->pp, parser->token.loc,
                "the expression is nested too deeply: the limit is %d", PP_MAX_NESTING);
}

static Integer number_value(Preprocessor *pp, PpToken token)
{
    const char *text = token.text;
    bool binary = strncasecmp(text, "0b", 2) == 0 && (text[2] == '0' || text[2] == '1');
    char *suffix = NULL;
    errno = 0;
    uint64_t bits = binary ? strtoull(text + 2, &suffix, 2) : strtoull(text, &suffix, 0);
    if (errno)
        PP_FAIL(pp, token.loc, "'%s' is too large for any integer type", text);
    for (size_t i = 0; i < COUNT_OF(INTEGER_SUFFIXES); i++)
        if (strcasecmp(suffix, INTEGER_SUFFIXES[i]) == 0)
            return (Integer){bits, strpbrk(suffix, "uU") || bits > INT64_MAX};
    PP_FAIL(pp, token.loc, "'%s' is not an integer constant", text);
}

/* Reads what follows a backslash. Leaves `*at` alone if that is no escape. */
static uint64_t escape_value(const char **at)
{
    static const char NAMES[] = "abefnrtv\\'\"?";
    static const char VALUES[] = "\a\b\033\f\n\r\t\v\\'\"?";
    const char *name = strchr(NAMES, **at);
    if (name) {
        ++*at;
        return (uint64_t)VALUES[name - NAMES];
    }
    bool hex = strchr("xuU", **at);
    size_t length = strspn(*at + hex, hex ? "0123456789abcdefABCDEF" : "01234567");
    char digits[sizeof "ffffffff"] = {0};
    if (length == 0 || length > (hex ? sizeof digits - 1 : 3))
        return 0;
    memcpy(digits, *at + hex, length);
    *at += hex + length;
    return strtoull(digits, NULL, hex ? 16 : 8);
}

static Integer character_value(Preprocessor *pp, PpToken token)
{
    const char *at = strchr(token.text, '\'') + 1;
    uint64_t bits = (unsigned char)*at++;
    const char *escape = bits == '\\' ? at : NULL;
    if (escape)
        bits = escape_value(&at);
    if (at == escape || strcmp(at, "'") != 0)
        PP_FAIL(pp, token.loc, "%s is not a constant of one character", token.text);
    if (token.text[0] != '\'')
        return (Integer){bits, token.text[0] != 'L'};
    bits &= UINT8_MAX;
    bool negative = bits > INT8_MAX && !pp_macro_find(pp, "__CHAR_UNSIGNED__");
    return (Integer){negative ? bits - (UINT8_MAX + 1) : bits, false};
}

/* "defined" name | "defined" "(" name ")" */
static bool read_defined(Preprocessor *pp)
{
    PpToken token = pp_next_unexpanded(pp);
    bool parenthesized = pp_is(token, "(");
    const char *name = pp_macro_name(pp, parenthesized ? pp_next_unexpanded(pp) : token);
    if (parenthesized)
        pp_expect(pp, pp_next_unexpanded(pp), ")", "the operand of 'defined'");
    return pp_macro_test(pp, name, token.loc);
}

/* ("__has_include" | "__has_include_next" | "__has_builtin" | "__has_attribute") "(" operand ")" */
static bool read_query(Preprocessor *pp, PpToken query)
{
    pp_expect(pp, pp_next_unexpanded(pp), "(", query.text);
    bool answer = false;
    if (name_starts_with(query.text, "__has_include")) {
        HeaderName name = pp_read_header_name(pp);
        name.is_next = pp_is(query, "__has_include_next");
        answer = pp_find_header(pp, name).header;
    } else {
        PpToken name = pp_next_unexpanded(pp);
        if (name.kind != TOKEN_NAME)
            PP_FAIL(pp, name.loc, "expected a name after %s", query.text);
        answer = pp_is(query, "__has_builtin") ? parse_knows_builtin(name.text)
                                               : parse_knows_attribute(pp->arena, name.text);
    }
    pp_expect(pp, pp_next(pp), ")", "the operand");
    return answer;
}

/* Of the current token, and whatever operand it takes. */
static Integer leaf_value(Preprocessor *pp, PpToken token)
{
    if (token.kind == TOKEN_NUMBER)
        return number_value(pp, token);
    if (token.kind == TOKEN_CHARACTER)
        return character_value(pp, token);
    if (token.kind != TOKEN_NAME)
        PP_FAIL(pp, token.loc, "expected a value in the condition");
    if (pp_is(token, "defined"))
        return truth(read_defined(pp));
    const Macro *macro = pp_macro_test(pp, token.text, token.loc);
    return truth(macro && macro->kind == MACRO_OPERATOR && read_query(pp, token));
}

/* primary: leaf | "(" expression ")" */
static Integer parse_primary(Parser *parser)
{
    PpToken first = parser->token;
    Integer value;
    if (accept(parser, "(")) {
        value = parse_expression(parser);
        pp_expect(parser->pp, parser->token, ")", "the expression");
    } else {
        value = leaf_value(parser->pp, first);
    }
    advance(parser);
    if (first.kind == TOKEN_NAME && pp_is(parser->token, "("))
        PP_FAIL(parser->pp, first.loc, "'%s' is not a function-like macro", first.text);
    return value;
}

/* unary: ("+" | "-" | "~" | "!") unary | primary */
static Integer parse_unary(Parser *parser)
{
    PpToken sign = parser->token;
    if (!accept(parser, "+") && !accept(parser, "-") && !accept(parser, "~") &&
        !accept(parser, "!"))
        return parse_primary(parser);
    descend(parser);
    Integer value = parse_unary(parser);
    parser->depth--;
    if (pp_is(sign, "!"))
        return truth(!value.bits);
    if (!pp_is(sign, "+"))
        value.bits = pp_is(sign, "-") ? -value.bits : ~value.bits;
    return value;
}

/* A negative count shifts the other way, as in GCC. */
static Integer shift(Integer value, Integer count, bool left)
{
    uint64_t places = is_negative(count) ? -count.bits : count.bits;
    uint64_t fill = is_negative(value) ? UINT64_MAX : 0;
    if (left != is_negative(count))
        value.bits = places < 64 ? value.bits << places : 0;
    else
        value.bits = places < 64 ? ((value.bits ^ fill) >> places) ^ fill : fill;
    return value;
}

static uint64_t quotient(uint64_t a, uint64_t b, bool is_unsigned)
{
    if (b == 0)
        return 0; /* only in an operand that is not evaluated */
    if (is_unsigned)
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static Integer apply(Operator op, Integer left, Integer right)
{
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    uint64_t a = left.bits, b = right.bits;
    bool less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    switch (op) {
    case LOGICAL_OR:
        return truth(a || b);
    case LOGICAL_AND:
        return truth(a && b);
    case BIT_OR:
        return (Integer){a | b, is_unsigned};
    case BIT_XOR:
        return (Integer){a ^ b, is_unsigned};
    case BIT_AND:
        return (Integer){a & b, is_unsigned};
    case EQUAL:
        return truth(a == b);
    case UNEQUAL:
        return truth(a != b);
    case LESS:
        return truth(less);
    case GREATER:
        return truth(!less && a != b);
    case AT_MOST:
        return truth(less || a == b);
    case AT_LEAST:
        return truth(!less);
    case SHIFT_LEFT:
    case SHIFT_RIGHT:
        return shift(left, right, op == SHIFT_LEFT);
    case PLUS:
        return (Integer){a + b, is_unsigned};
    case MINUS:
        return (Integer){a - b, is_unsigned};
    case TIMES:
        return (Integer){a * b, is_unsigned};
    case QUOTIENT:
        return (Integer){quotient(a, b, is_unsigned), is_unsigned};
    default:
        return (Integer){a - quotient(a, b, is_unsigned) * b, is_unsigned};
    }
}

static Operator operator_of(PpToken token)
{
    Operator op = 0;
    while (op < NO_OPERATOR && !pp_is(token, OPERATORS[op].text))
        op++;
    return op;
}

/* binary: unary (operator unary)*, taking only operators that bind tighter than `above` */
static Integer parse_binary(Parser *parser, int above)
{
    Integer left = parse_unary(parser);
    for (;;) {
        Operator op = operator_of(parser->token);
        Loc loc = parser->token.loc;
        if (OPERATORS[op].precedence <= above)
            return left;
        advance(parser);
        bool decided = op == (left.bits ? LOGICAL_OR : LOGICAL_AND);
        parser->unevaluated += decided;
        Integer right = parse_binary(parser, OPERATORS[op].precedence);
        parser->unevaluated -= decided;
        if ((op == QUOTIENT || op == REMAINDER) && right.bits == 0 && !parser->unevaluated)
            PP_FAIL(parser->pp, loc, "division by zero in the condition");
        left = apply(op, left, right);
    }
}

static Integer parse_branch(Parser *parser, bool taken)
{
    parser->unevaluated += !taken;
    Integer value = parse_expression(parser);
    parser->unevaluated -= !taken;
    return value;
}

/* expression: binary ("?" expression ":" expression)? */
static Integer parse_expression(Parser *parser)
{
    descend(parser);
    Integer value = parse_binary(parser, 0);
    if (accept(parser, "?")) {
        Integer yes = parse_branch(parser, value.bits != 0);
        pp_expect(parser->pp, parser->token, ":", "the second operand of '?'");
        advance(parser);
        Integer no = parse_branch(parser, value.bits == 0);
        value = (Integer){value.bits ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
    }
    parser->depth--;
    return value;
}

bool pp_condition(Preprocessor *pp)
{
    Parser parser = {.pp = pp};
    advance(&parser);
    Integer value = parse_expression(&parser);
    if (parser.token.kind != TOKEN_END)
        PP_FAIL(pp, parser.token.loc, "unexpected '%s' in the condition", parser.token.text);
    return value.bits != 0;
}
