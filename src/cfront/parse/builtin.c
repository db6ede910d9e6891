/* gcc's `__builtin_` functions, other than those that stand for a library function. Each is
 * spelled out in plain operations. */
#include "cfront/parse/parse.h"
#include "cfront/parse/parser.h"

#include "base/names.h"
#include "cfront/tree/complex.h"
#include "cfront/tree/spell.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct Builtin Builtin;

typedef struct {
    Parser *p;
    Site at;
    const char *name;
    const Builtin *builtin;
    Expr **arguments; /* values, as many as the row asks for */
    uint32_t count;
} Use;

struct Builtin {
    const char *name;
    Expr *(*make)(const Use *use);
    int least, most; /* arguments; `least` is -1 if `make` reads them itself */
    TypeKind kind;   /* of the operands, or TYPE_VOID if any will do */
    unsigned detail; /* an opcode or a predicate */
};

static Expr *as_int(const Use *use, Expr *x)
{
    return expr_convert(use->at, x, type_basic(TYPE_INT));
}

static Expr *argument_as(const Use *use, uint32_t index, const CType *type)
{
    const char *what = arena_format(use->at.arena, "argument %u of '%s'", index + 1, use->name);
    return check_conversion(use->at, use->arguments[index], type, what);
}

static Expr *operand(const Use *use, uint32_t index)
{
    return argument_as(use, index, type_basic(use->builtin->kind));
}

/* Bits */

static Expr *make_count(const Use *use)
{
    return as_int(use, expr_unary(use->at, use->builtin->detail, operand(use, 0)));
}

static Expr *make_parity(const Use *use)
{
    return expr_binary(use->at, IR_AND, make_count(use), expr_integer(use->at, TYPE_INT, 1));
}

static Expr *make_swap(const Use *use)
{
    return expr_unary(use->at, IR_BSWAP, operand(use, 0));
}

static Expr *select_int(const Use *use, Expr *flag, Expr *then, Expr *otherwise)
{
    return expr_operation(use->at, IR_SELECT, type_basic(TYPE_INT), flag, then, otherwise);
}

static Expr *make_first_set(const Use *use)
{
    Site at = use->at;
    Expr *x = expr_share(at, operand(use, 0));
    Expr *zeros = as_int(use, expr_unary(at, IR_CTTZ, x));
    return select_int(use, expr_nonzero(at, x),
                      expr_binary(at, IR_ADD, zeros, expr_integer(at, TYPE_INT, 1)),
                      expr_integer(at, TYPE_INT, 0));
}

static Expr *make_sign_copies(const Use *use)
{
    Site at = use->at;
    Expr *x = expr_share(at, operand(use, 0));
    Expr *top = expr_constant(at, x->type, ir_bits(type_ir(x->type)) - 1);
    Expr *folded = expr_binary(at, IR_XOR, x, expr_binary(at, IR_ASHR, x, top));
    return expr_binary(at, IR_SUB, as_int(use, expr_unary(at, IR_CTLZ, folded)),
                       expr_integer(at, TYPE_INT, 1));
}

/* Overflow */

/* Works in twice the widest type. A product of two unsigned operands may wrap there, but never as
 * far as the range of the result. */
static Expr *make_overflow(const Use *use)
{
    Site at = use->at;
    bool is_generic = use->builtin->kind == TYPE_VOID;
    Expr *x = is_generic ? check_integer(at, use->arguments[0], "an operand") : operand(use, 0);
    Expr *y = is_generic ? check_integer(at, use->arguments[1], "an operand") : operand(use, 1);
    Expr *place =
        is_generic ? use->arguments[2] : argument_as(use, 2, type_pointer(at.arena, x->type));
    const CType *type = place->type->kind == TYPE_POINTER ? place->type->base : NULL;
    if (!type || !type_is_integer(type) || type->kind == TYPE_BOOL)
        SITE_FAIL(at, "the last argument of '%s' must point to an integer", use->name);
    TypeKind widest = type_common(type_common(x->type, y->type), type)->kind;
    if (widest >= TYPE_INT128)
        SITE_FAIL(at, "'%s' is not supported for 128-bit integers", use->name);
    const CType *wide = type_basic(widest >= TYPE_LONG ? TYPE_INT128 : TYPE_LONG);
    Expr *exact = expr_share(at, expr_binary(at, use->builtin->detail, expr_convert(at, x, wide),
                                             expr_convert(at, y, wide)));
    Expr *stored = check_assignment(at, NULL, expr_object(at, place), exact);
    Expr *differs = expr_compare(at, IR_NE, expr_convert(at, stored, wide), exact);
    return expr_convert(at, differs, type_basic(TYPE_BOOL));
}

/* Floats */

/* The last argument, to be used more than once. A half is tested as a float. */
static Expr *float_operand(const Use *use)
{
    Expr *x = use->arguments[use->count - 1];
    if (use->builtin->kind != TYPE_VOID)
        x = operand(use, use->count - 1);
    if (!type_is_float(x->type))
        SITE_FAIL(use->at, "'%s' needs a floating-point argument, not '%s'", use->name,
                  spell_type(use->at.arena, x->type));
    x = expr_convert(use->at, x, x->type);
    const CType *type = x->type->kind == TYPE_HALF ? type_basic(TYPE_FLOAT) : x->type;
    return expr_share(use->at, expr_convert(use->at, x, type));
}

static Expr *compare_magnitude(const Use *use, Expr *x, IrPredicate predicate, long double bound)
{
    return expr_compare(use->at, predicate, expr_unary(use->at, IR_FABS, x),
                        expr_float(use->at, x->type, bound));
}

static long double smallest_normal(const Use *use)
{
    TypeKind kind = use->arguments[use->count - 1]->type->kind;
    return kind == TYPE_HALF     ? 0x1p-14
           : kind == TYPE_FLOAT  ? FLT_MIN
           : kind == TYPE_DOUBLE ? DBL_MIN
                                 : LDBL_MIN;
}

static Expr *make_is_nan(const Use *use)
{
    Expr *x = float_operand(use);
    return as_int(use, expr_compare(use->at, IR_UNORDERED, x, x));
}

static Expr *make_infinity_test(const Use *use)
{
    return as_int(use, compare_magnitude(use, float_operand(use), use->builtin->detail, INFINITY));
}

static Expr *make_infinity_sign(const Use *use)
{
    Site at = use->at;
    Expr *x = float_operand(use);
    Expr *above = expr_compare(at, IR_EQ, x, expr_float(at, x->type, INFINITY));
    Expr *below = expr_compare(at, IR_EQ, x, expr_float(at, x->type, -INFINITY));
    return expr_binary(at, IR_SUB, as_int(use, above), as_int(use, below));
}

static Expr *make_is_normal(const Use *use)
{
    Expr *x = float_operand(use);
    return as_int(use, expr_binary(use->at, IR_AND, compare_magnitude(use, x, IR_LT, INFINITY),
                                   compare_magnitude(use, x, IR_GE, smallest_normal(use))));
}

static Expr *make_sign_bit(const Use *use)
{
    Expr *x = float_operand(use);
    /* Rounding keeps the sign, also that of a NaN. */
    if (x->type->kind == TYPE_LDOUBLE)
        x = expr_convert(use->at, x, type_basic(TYPE_DOUBLE));
    const CType *type = type_basic(x->type->kind == TYPE_FLOAT ? TYPE_INT : TYPE_LONG);
    Expr *bits = expr_operation(use->at, IR_BITCAST, type, x, NULL, NULL);
    return as_int(use, expr_compare(use->at, IR_LT, bits, expr_constant(use->at, type, 0)));
}

/* The arguments give the answers for a NaN, an infinity, a normal, a subnormal and a zero. */
static Expr *make_classify(const Use *use)
{
    Expr *x = float_operand(use);
    Expr *tests[] = {
        expr_compare(use->at, IR_UNORDERED, x, x),
        compare_magnitude(use, x, IR_EQ, INFINITY),
        compare_magnitude(use, x, IR_GE, smallest_normal(use)),
        compare_magnitude(use, x, IR_GT, 0),
    };
    Expr *answer = argument_as(use, COUNT_OF(tests), type_basic(TYPE_INT));
    for (uint32_t i = COUNT_OF(tests); i-- > 0;)
        answer = select_int(use, tests[i], argument_as(use, i, type_basic(TYPE_INT)), answer);
    return answer;
}

static Expr *make_comparison(const Use *use)
{
    Expr *x = use->arguments[0], *y = use->arguments[1];
    if (!type_is_float(x->type) && !type_is_float(y->type))
        SITE_FAIL(use->at, "'%s' needs a floating-point argument", use->name);
    Operator comparison = {use->name, 0,       OPERATOR_COMPARISON, IR_ICMP,
                           IR_ICMP,   IR_FCMP, use->builtin->detail};
    return check_binary(use->at, &comparison, x, y);
}

static Expr *make_infinity(const Use *use)
{
    return expr_float(use->at, type_basic(use->builtin->kind), INFINITY);
}

/* The argument would choose the payload, which is unspecified here. */
static Expr *make_nan(const Use *use)
{
    return expr_float(use->at, type_basic(use->builtin->kind), NAN);
}

static Expr *make_complex(const Use *use)
{
    const CType *type = use->arguments[0]->type;
    if (!type_is_float(type) || type->kind == TYPE_HALF ||
        use->arguments[1]->type->kind != type->kind)
        SITE_FAIL(use->at, "'%s' needs two floating-point arguments of one type", use->name);
    return complex_new(use->at, use->arguments[0], use->arguments[1]);
}

/* The parameters that differ between the functions are the generic ones. */
static const CType *generic_type(const Use *use, uint32_t functions)
{
    const Prototype *first = use->arguments[0]->type->base->prototype;
    const Prototype *last = use->arguments[functions - 1]->type->base->prototype;
    const CType *real = type_basic(TYPE_FLOAT);
    bool is_complex = false;
    for (uint32_t i = 0; i < first->params.count; i++) {
        const CType *given = use->arguments[functions + i]->type;
        if (type_compatible(first->params.items[i]->type, last->params.items[i]->type))
            continue;
        is_complex |= type_is_complex(given);
        real = type_common(real, type_is_float(type_real(given)) ? type_real(given)
                                                                 : type_basic(TYPE_DOUBLE));
    }
    return is_complex ? type_complex(real->kind) : real;
}

/* For glibc's tgmath.h: the functions to choose from, narrowest first, and then their arguments. */
static Expr *make_generic_call(const Use *use)
{
    uint32_t functions = 0, count = 0;
    for (; functions < use->count; functions++) {
        const CType *type = use->arguments[functions]->type->base;
        if (!type || !type->prototype || (functions && type->prototype->params.count != count))
            break;
        count = type->prototype->params.count;
    }
    if (functions < 2 || count == 0 || functions + count != use->count)
        SITE_FAIL(use->at, "'%s' takes functions, and then arguments for one of them", use->name);
    const CType *wanted = generic_type(use, functions);
    for (uint32_t i = 0; i < functions; i++) {
        const CType *taken = use->arguments[i]->type->base->prototype->params.items[0]->type;
        if (type_is_float(type_real(taken)) && type_real(taken)->kind >= type_real(wanted)->kind &&
            type_is_complex(taken) >= type_is_complex(wanted))
            return library_call(use->p, use->at.loc, use->arguments[i],
                                (Exprs){use->arguments + functions, count, count});
    }
    SITE_FAIL(use->at, "this function does not take '%s'", spell_type(use->at.arena, wanted));
}

/* Hints and control */

/* The value, after the effects of the arguments from `first` on. */
static Expr *after_arguments(const Use *use, uint32_t first, Expr *value)
{
    for (uint32_t i = use->count; i-- > first;)
        if (use->arguments[i]->kind != EXPR_CONSTANT)
            value = expr_sequence(use->at, use->arguments[i], value);
    return value;
}

static Expr *make_expect(const Use *use)
{
    return after_arguments(use, 1, operand(use, 0));
}

static Expr *make_assume_aligned(const Use *use)
{
    const CType *type = type_pointer(use->at.arena, type_basic(TYPE_VOID));
    return after_arguments(use, 1, argument_as(use, 0, type));
}

static Expr *make_prefetch(const Use *use)
{
    return expr_convert(use->at, make_assume_aligned(use), type_basic(TYPE_VOID));
}

static Expr *make_unreachable(const Use *use)
{
    return expr_new(use->at, EXPR_UNREACHABLE, type_basic(TYPE_VOID), NULL, NULL);
}

static Expr *make_trap(const Use *use)
{
    Expr *abort = expr_symbol(use->at, library_declare(use->p, "abort", use->at.loc));
    return expr_sequence(use->at, check_call(use->at, abort, (Exprs){0}), make_unreachable(use));
}

/* Says that the size is unknown, as gcc may. */
static Expr *make_object_size(const Use *use)
{
    const Expr *kind = use->arguments[1];
    if (kind->kind != EXPR_CONSTANT)
        SITE_FAIL(use->at, "the second argument of '%s' must be a constant", use->name);
    return expr_integer(use->at, TYPE_ULONG, kind->bits & 2 ? 0 : UINT64_MAX);
}

static Expr *make_is_constant(const Use *use)
{
    const Expr *x = use->arguments[0];
    bool is_string = x->kind == EXPR_ADDRESS && x->symbol->read_only;
    return expr_integer(use->at, TYPE_INT, x->kind == EXPR_CONSTANT || is_string);
}

/* For glibc's tgmath.h. The numbers are gcc's, for the type as it would be passed. */
static Expr *make_type_class(const Use *use)
{
    enum { INTEGER = 1, POINTER = 5, REAL = 8, COMPLEX = 9, STRUCT = 12, UNION = 13 };
    const CType *type = use->arguments[0]->type;
    unsigned class = type_is_complex(type)       ? COMPLEX
                     : type_is_float(type)       ? REAL
                     : type_is_integer(type)     ? INTEGER
                     : type->kind == TYPE_STRUCT ? STRUCT
                     : type->kind == TYPE_UNION  ? UNION
                                                 : POINTER;
    return expr_integer(use->at, TYPE_INT, class);
}

/* Forms with a syntax of their own */

/* offsetof: type-name "," name {"." name | "[" expression "]"} */
static Expr *parse_offsetof(const Use *use)
{
    Parser *p = use->p;
    Site at = use->at;
    Expr *x = expr_object(at, expr_constant(at, type_pointer(p->arena, parse_type_name(p)), 0));
    cursor_expect(p, ",");
    do {
        const Token *name = cursor_identifier(p);
        x = check_member(site_at(p, name->loc), x, name->text);
        while (cursor_accept(p, "[")) {
            x = check_index(at, x, parse_expression(p));
            cursor_expect(p, "]");
        }
    } while (cursor_accept(p, "."));
    return expr_convert(at, expr_address(at, x), type_basic(TYPE_ULONG));
}

/* types-compatible: type-name "," type-name */
static Expr *parse_types_compatible(const Use *use)
{
    const CType *first = parse_type_name(use->p);
    cursor_expect(use->p, ",");
    const CType *second = parse_type_name(use->p);
    return expr_integer(use->at, TYPE_INT, type_compatible_unqualified(first, second));
}

/* choose: constant "," assignment "," assignment */
static Expr *parse_choose(const Use *use)
{
    bool takes_first = parse_constant(use->p, "the first argument")->bits != 0;
    cursor_expect(use->p, ",");
    Expr *first = parse_assignment(use->p);
    cursor_expect(use->p, ",");
    Expr *second = parse_assignment(use->p);
    return takes_first ? first : second;
}

/* One row each for int, long and long long, whose names differ by `l` and `ll`. */
#define BY_WIDTH(head, tail, make, count, sign, op)                                                \
    {head tail, make, count, count, TYPE_##sign##INT, op},                                         \
        {head "l" tail, make, count, count, TYPE_##sign##LONG, op},                                \
    {                                                                                              \
        head "ll" tail, make, count, count, TYPE_##sign##LLONG, op                                 \
    }

#define OVERFLOW(name, op)                                                                         \
    {name "_overflow", make_overflow, 3, 3, TYPE_VOID, op},                                        \
        BY_WIDTH("s" name, "_overflow", make_overflow, 3, , op),                                   \
        BY_WIDTH("u" name, "_overflow", make_overflow, 3, U, op)

static const Builtin builtins[] = {
    BY_WIDTH("popcount", "", make_count, 1, U, IR_CTPOP),
    BY_WIDTH("clz", "", make_count, 1, U, IR_CTLZ),
    BY_WIDTH("ctz", "", make_count, 1, U, IR_CTTZ),
    BY_WIDTH("parity", "", make_parity, 1, U, IR_CTPOP),
    BY_WIDTH("ffs", "", make_first_set, 1, , 0),
    BY_WIDTH("clrsb", "", make_sign_copies, 1, , 0),
    {"bswap16", make_swap, 1, 1, TYPE_USHORT, 0},
    {"bswap32", make_swap, 1, 1, TYPE_UINT, 0},
    {"bswap64", make_swap, 1, 1, TYPE_ULONG, 0},
    OVERFLOW("add", IR_ADD),
    OVERFLOW("sub", IR_SUB),
    OVERFLOW("mul", IR_MUL),
    {"isnan", make_is_nan, 1, 1, TYPE_VOID, 0},
    {"isnanf", make_is_nan, 1, 1, TYPE_FLOAT, 0},
    {"isinf", make_infinity_test, 1, 1, TYPE_VOID, IR_EQ},
    {"isinff", make_infinity_test, 1, 1, TYPE_FLOAT, IR_EQ},
    {"isfinite", make_infinity_test, 1, 1, TYPE_VOID, IR_LT},
    {"isinf_sign", make_infinity_sign, 1, 1, TYPE_VOID, 0},
    {"isnormal", make_is_normal, 1, 1, TYPE_VOID, 0},
    {"signbit", make_sign_bit, 1, 1, TYPE_VOID, 0},
    {"signbitf", make_sign_bit, 1, 1, TYPE_FLOAT, 0},
    {"fpclassify", make_classify, 6, 6, TYPE_VOID, 0},
    {"isgreater", make_comparison, 2, 2, TYPE_VOID, IR_GT},
    {"isgreaterequal", make_comparison, 2, 2, TYPE_VOID, IR_GE},
    {"isless", make_comparison, 2, 2, TYPE_VOID, IR_LT},
    {"islessequal", make_comparison, 2, 2, TYPE_VOID, IR_LE},
    {"islessgreater", make_comparison, 2, 2, TYPE_VOID, IR_NE},
    {"isunordered", make_comparison, 2, 2, TYPE_VOID, IR_UNORDERED},
    {"inf", make_infinity, 0, 0, TYPE_DOUBLE, 0},
    {"inff", make_infinity, 0, 0, TYPE_FLOAT, 0},
    {"inff16", make_infinity, 0, 0, TYPE_HALF, 0},
    {"huge_val", make_infinity, 0, 0, TYPE_DOUBLE, 0},
    {"huge_valf", make_infinity, 0, 0, TYPE_FLOAT, 0},
    {"nan", make_nan, 1, 1, TYPE_DOUBLE, 0},
    {"nanf", make_nan, 1, 1, TYPE_FLOAT, 0},
    {"nanf16", make_nan, 1, 1, TYPE_HALF, 0},
    {"infl", make_infinity, 0, 0, TYPE_LDOUBLE, 0},
    {"huge_vall", make_infinity, 0, 0, TYPE_LDOUBLE, 0},
    {"nanl", make_nan, 1, 1, TYPE_LDOUBLE, 0},
    {"isnanl", make_is_nan, 1, 1, TYPE_LDOUBLE, 0},
    {"isinfl", make_infinity_test, 1, 1, TYPE_LDOUBLE, IR_EQ},
    {"signbitl", make_sign_bit, 1, 1, TYPE_LDOUBLE, 0},
    {"complex", make_complex, 2, 2, TYPE_VOID, 0},
    {"tgmath", make_generic_call, 3, 64, TYPE_VOID, 0},
    {"object_size", make_object_size, 2, 2, TYPE_VOID, 0},
    {"expect", make_expect, 2, 2, TYPE_LONG, 0},
    {"expect_with_probability", make_expect, 3, 3, TYPE_LONG, 0},
    {"assume_aligned", make_assume_aligned, 2, 3, TYPE_VOID, 0},
    {"prefetch", make_prefetch, 1, 3, TYPE_VOID, 0},
    {"unreachable", make_unreachable, 0, 0, TYPE_VOID, 0},
    {"trap", make_trap, 0, 0, TYPE_VOID, 0},
    {"classify_type", make_type_class, 1, 1, TYPE_VOID, 0},
    {"constant_p", make_is_constant, 1, 1, TYPE_VOID, 0},
    {"offsetof", parse_offsetof, -1, 0, TYPE_VOID, 0},
    {"types_compatible_p", parse_types_compatible, -1, 0, TYPE_VOID, 0},
    {"choose_expr", parse_choose, -1, 0, TYPE_VOID, 0},
};

static Expr *parse_use(Parser *p, const Builtin *builtin)
{
    const Token *name = cursor_next(p);
    Use use = {.p = p, .at = site_at(p, name->loc), .name = name->text, .builtin = builtin};
    if (builtin->least < 0) {
        cursor_expect(p, "(");
        Expr *x = builtin->make(&use);
        cursor_expect(p, ")");
        return x;
    }
    Exprs arguments = parse_arguments(p);
    if ((int)arguments.count < builtin->least || (int)arguments.count > builtin->most)
        SITE_FAIL(use.at, "too %s arguments to '%s'",
                  (int)arguments.count < builtin->least ? "few" : "many", use.name);
    VEC_FOR (argument, &arguments)
        *argument = check_value(use.at, *argument);
    use.arguments = arguments.items;
    use.count = arguments.count;
    return builtin->make(&use);
}

/* NULL if the name lacks the prefix. */
static const char *without_prefix(const char *name)
{
    static const char prefix[] = "__builtin_";
    return name_starts_with(name, prefix) ? name + strlen(prefix) : NULL;
}

static const Builtin *find_builtin(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    return NULL;
}

bool parse_knows_builtin(const char *name)
{
    name = without_prefix(name);
    return name && (find_builtin(name) || library_header(name));
}

Expr *parse_builtin(Parser *p)
{
    const Token *token = p->token;
    const char *name =
        library_is_implied(p, token->text) ? token->text : without_prefix(token->text);
    if (!name)
        return NULL;
    const Builtin *builtin = find_builtin(name);
    if (builtin)
        return parse_use(p, builtin);
    Symbol *function = library_declare(p, name, token->loc);
    /* gcc has such a name for most of the C library, which here must have been declared. */
    if (!function)
        function = map_get(&p->linked, name, strlen(name));
    if (!function || function->kind != SYMBOL_FUNCTION)
        return NULL;
    cursor_next(p);
    Expr *callee = expr_symbol(site_at(p, token->loc), function);
    return library_call(p, token->loc, callee, parse_arguments(p));
}
