/* No term looks at the sign of a float zero or NaN, which C leaves open in places. */
#include "soak/generator.h"

typedef Expr IntegerRule(Generator *g, unsigned depth);

static bool has_input(const Generator *g, bool real)
{
    for (unsigned i = 0; i < INPUT_COUNT; i++)
        if (type_is_real(g->inputs[i].buffer->type) == real)
            return true;
    return false;
}

static Expr input_of(Generator *g, bool real)
{
    Expr x = operand_input(g);
    while (type_is_real(x.type) != real)
        x = operand_input(g);
    return x;
}

static Expr integer_element(Generator *g)
{
    return has_input(g, false) ? input_of(g, false) : operand_extra(g, (Buffer){"m", .type = U8});
}

static Expr invariant(Generator *g, Type type)
{
    type = type == BOOL ? U8 : type;
    VEC_FOR (x, &g->earlier)
        if (type_is_real(x->type) ? x->type == type && !g->regrouped : type <= U64)
            return *x;
    return ONE_IN(g, 2) ? operand_constant(g, type) : operand_scalar(g, type, VALUES_ANY);
}

/* The second operand of an operation on `x`. */
static Expr partner(Generator *g, Expr x, unsigned depth)
{
    if (ONE_IN(g, 3))
        return invariant(g, x.type);
    return type_is_real(x.type) ? term_real(g, x.type, depth) : term_integer(g, depth);
}

static Expr extreme_of(Generator *g, Expr x, Expr y)
{
    const char *order = WORD(g, "<", ">", "<=", ">=");
    return expr_select(g, TEXT(g, "%s %s %s", x.text, order, y.text), x, y);
}

static Expr arithmetic(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth), y = partner(g, x, depth);
    char op = ONE_OF(g, char, '+', '+', '-', '-', '*', '*', '*', '&', '|', '^');
    return ONE_IN(g, 4) ? expr_binary(g, y, op, x) : expr_binary(g, x, op, y);
}

static Expr cast(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth);
    return expr_cast(g, x, any_integer_type(g));
}

static Expr difference(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth / 2), y = partner(g, x, 0);
    Expr d = expr_binary(g, x, '-', y);
    if (ONE_IN(g, 3))
        return expr_binary(g, d, '*', d);
    if (type_info[d.type].is_signed && d.lo > type_lowest(d.type) && !ONE_IN(g, 3))
        return (Expr){TEXT(g, "%s(%s)", d.type == I32 ? "abs" : "labs", d.text), d.type, 0,
                      expr_size(d)};
    return expr_select(g, TEXT(g, "%s > %s", x.text, y.text), d, expr_binary(g, y, '-', x));
}

static Expr absolute(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth);
    return expr_select(g, TEXT(g, "%s < 0", x.text), expr_binary(g, expr_number(g, 0), '-', x), x);
}

static Expr shifted(Generator *g, Expr x, bool left, Expr count)
{
    Type type = type_promoted(x.type);
    if (!left)
        return (Expr){TEXT(g, "(%s >> %s)", x.text, count.text), type,
                      x.lo >> (x.lo < 0 ? count.lo : count.hi),
                      x.hi >> (x.hi < 0 ? count.hi : count.lo)};
    if (x.lo >= 0 && x.hi <= type_highest(type) >> count.hi)
        return (Expr){TEXT(g, "(%s << %s)", x.text, count.text), type, x.lo, x.hi << count.hi};
    x = expr_cast(g, x, type_unsigned(type));
    return expr_whole(TEXT(g, "(%s << %s)", x.text, count.text), x.type);
}

static Expr shift(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth);
    unsigned limit = 8 * type_size(ONE_IN(g, 4) ? type_promoted(x.type) : x.type);
    Expr count = expr_number(g, BELOW(g, limit));
    if (ONE_IN(g, 4)) {
        count = partner(g, x, 0);
        count = expr_binary(g, count, '&', expr_number(g, limit - 1));
    }
    return shifted(g, x, ONE_IN(g, 3), count);
}

static Expr average(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth / 2), y = integer_element(g);
    Expr sum = expr_binary(g, x, '+', y);
    return shifted(g, expr_binary(g, sum, '+', expr_number(g, 1)), false, expr_number(g, 1));
}

static Expr bit_function(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth);
    x = ONE_IN(g, 2) ? expr_cast(g, x, type_unsigned(x.type)) : x;
    const char *suffix = type_size(x.type) == 8 ? "ll" : "";
    switch (BELOW(g, 8)) {
    case 0:
        return expr_whole(TEXT(g, "__builtin_bswap32(%s)", x.text), U32);
    case 1:
        return (Expr){TEXT(g, "__builtin_%s%s(%s | 16)", WORD(g, "clz", "ctz"), suffix, x.text),
                      I32, 0, 64};
    default:
        return (Expr){TEXT(g, "__builtin_popcount%s(%s)", suffix, x.text), I32, 0, 64};
    }
}

static Expr quotient(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth);
    if (ONE_IN(g, 6))
        return (Expr){TEXT(g, "(%s %% %d == 0)", x.text, ONE_OF(g, int, 3, 6, 10, 255)), I32, 0, 1};
    char op = ONE_OF(g, char, '/', '%');
    if (ONE_IN(g, 2))
        return expr_binary(g, x, op, expr_number(g, ONE_OF(g, int, 2, 3, 4, 10, 255, 256)));
    Expr y = integer_element(g);
    return expr_select(g, TEXT(g, "%s > 0", y.text), expr_binary(g, x, op, y), expr_number(g, 0));
}

static Expr choice(Generator *g, unsigned depth)
{
    const char *condition = term_condition(g, 0);
    Expr x = ONE_IN(g, 4) ? operand_constant(g, I16) : term_integer(g, depth);
    return expr_select(g, condition, x, partner(g, x, 0));
}

static Expr extreme(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth);
    return extreme_of(g, x, partner(g, x, 0));
}

static Expr test(Generator *g, unsigned depth)
{
    return (Expr){TEXT(g, "!!%s", term_condition(g, depth)), I32, 0, 1};
}

static Expr by_position(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth), position = operand_position(g);
    return expr_binary(g, x, ONE_OF(g, char, '*', '*', '+', '^'), position);
}

static Expr gathered(Generator *g, unsigned depth)
{
    Type type = ONE_OF(g, Type, U8, I32, I64);
    return operand_gathered(g, type, term_integer(g, depth));
}

static Expr looked_up(Generator *g, unsigned depth)
{
    return operand_looked_up(g, term_integer(g, depth));
}

static Expr rounded(Generator *g, unsigned depth)
{
    const char *x = term_real(g, F32, depth / 2).text;
    return (Expr){TEXT(g, "(%s > -1000 && %s < 1000 ? (int)%s : 0)", x, x, x), I32, -1000, 1000};
}

static Expr complement(Generator *g, unsigned depth)
{
    Expr x = term_integer(g, depth);
    x = expr_binary(g, x, '+', expr_number(g, 0));
    IrSigned ones = type_info[x.type].is_signed ? -1 : type_highest(x.type);
    return (Expr){TEXT(g, "~%s", x.text), x.type, ones - x.hi, ones - x.lo};
}

Expr term_integer(Generator *g, unsigned depth)
{
    static IntegerRule *const rules[] = {
        arithmetic, arithmetic, arithmetic, arithmetic, arithmetic,   arithmetic,   arithmetic,
        cast,       cast,       cast,       difference, difference,   difference,   absolute,
        shift,      shift,      shift,      average,    bit_function, bit_function, quotient,
        choice,     choice,     extreme,    extreme,    test,         by_position,  by_position,
        gathered,   looked_up,  rounded,    complement, quotient};
    static IntegerRule *const habits[] = {quotient, quotient,    gathered,     looked_up,
                                          rounded,  by_position, bit_function, test,
                                          average,  shift,       choice,       cast};
    if (g->habit && g->habit_depth < 2 && ONE_IN(g, 2)) {
        g->habit_depth++;
        Expr x = habits[g->habit % COUNT_OF(habits)](g, 0);
        g->habit_depth--;
        return x;
    }
    if (depth == 0 || ONE_IN(g, 5))
        return integer_element(g);
    return RANDOM_ITEM(&g->random, rules)(g, depth - 1);
}

/* Where sums are regrouped, every float is a whole number that its type holds exactly. */
static Expr real_from(Generator *g, Expr x, Type type)
{
    if (g->regrouped && !expr_fits(x, F32))
        x = type_is_real(x.type) ? operand_constant(g, type) : expr_cast(g, x, I8);
    x = expr_cast(g, x, type);
    return g->regrouped ? x : expr_whole(x.text, type);
}

static Expr real_call(Generator *g, const char *name, Expr x, const Expr *y)
{
    const char *arguments = y ? TEXT(g, "%s, %s", x.text, y->text) : x.text;
    IrSigned size = y && expr_size(*y) > expr_size(x) ? expr_size(*y) : expr_size(x);
    return (Expr){TEXT(g, "%s%s(%s)", name, x.type == F32 ? "f" : "", arguments), x.type, -size,
                  size};
}

static Expr real_operation(Generator *g, Type type, unsigned depth)
{
    Expr x = term_real(g, type, depth);
    unsigned rule = BELOW(g, 16);
    if (rule < 2)
        return real_call(g, "fabs", x, NULL);
    if (rule == 2)
        return real_call(g, g->regrouped ? "floor" : WORD(g, "sqrt", "floor", "trunc", "round"), x,
                         NULL);
    if (rule == 3)
        return (Expr){TEXT(g, "(-%s)", x.text), type, -x.hi, -x.lo};
    if (rule == 4)
        return expr_binary(g, x, '*', x);
    Expr y = partner(g, x, depth);
    if (rule == 5)
        return extreme_of(g, x, y);
    if (rule == 6)
        return expr_select(g, term_condition(g, 0), x, y);
    if (rule > 7)
        return expr_binary(g, x, ONE_OF(g, char, '+', '-', '*', '*'), y);
    g->kernel->any_zero = true;
    return real_call(g, WORD(g, "fmin", "fmax"), x, &y);
}

Expr term_real(Generator *g, Type type, unsigned depth)
{
    if (!has_input(g, true) || ONE_IN(g, 16))
        return real_from(g, term_integer(g, depth), type);
    if (ONE_IN(g, 40))
        return real_from(g, operand_gathered(g, F32, integer_element(g)), type);
    if (depth == 0 || ONE_IN(g, 5))
        return real_from(g, input_of(g, true), type);
    return real_from(g, real_operation(g, type, depth - 1), type);
}

static Expr term_of_depth(Generator *g, unsigned depth)
{
    Type type = type_promoted(g->inputs[ONE_IN(g, 4)].buffer->type);
    if (ONE_IN(g, 12))
        type = any_real_type(g);
    return type_is_real(type) ? term_real(g, type, depth) : term_integer(g, depth);
}

Expr term_any(Generator *g)
{
    return term_of_depth(g, ONE_OF(g, unsigned, 0, 0, 1, 1, 1, 2, 2, 3));
}

static const char *comparison(Generator *g, unsigned depth)
{
    Expr x = term_of_depth(g, ONE_IN(g, 3) ? depth : 0);
    if (type_is_real(x.type) && ONE_IN(g, 5))
        return ONE_IN(g, 2) ? TEXT(g, "(%s == %s)", x.text, x.text) : TEXT(g, "isnan(%s)", x.text);
    Expr y = ONE_IN(g, 4)   ? expr_number(g, 0)
             : ONE_IN(g, 2) ? invariant(g, x.type)
                            : partner(g, x, 0);
    return TEXT(g, "(%s %s %s)", x.text, WORD(g, "<", ">", "<=", ">=", "==", "!="), y.text);
}

const char *term_condition(Generator *g, unsigned depth)
{
    unsigned rule = BELOW(g, 20);
    if (rule < 3 && depth) {
        const char *x = term_condition(g, depth - 1), *y = term_condition(g, depth - 1);
        return TEXT(g, "(!!%s %s !!%s)", x, WORD(g, "&&", "&&", "||", "&", "|", "!="), y);
    }
    switch (rule) {
    case 3:
        return TEXT(g, "!%s", comparison(g, depth));
    case 4:
    case 5:
        return operand_extra(g, (Buffer){"m", .type = U8}).text;
    case 6:
        return operand_extra(g, (Buffer){"flags", .type = BOOL}).text;
    case 7:
        return operand_bit(g);
    case 8: {
        Expr position = operand_position(g), limit = operand_scalar(g, I32, VALUES_INDEX);
        return TEXT(g, "(%s %s %s)", position.text, WORD(g, "<", ">=", "!=", "&"), limit.text);
    }
    default:
        return comparison(g, depth);
    }
}

Expr term_summable(Generator *g, Expr x, Type type)
{
    bool wraps = type <= U64 && (!type_info[type].is_signed || type < I32);
    IrSigned room = type_exact_limit(type_promoted(type)) / (2 * g->terms);
    if (type_is_real(type) && !g->regrouped)
        return x;
    if (wraps)
        return expr_size(x) < INT32_MAX / 2 ? x : expr_cast(g, x, type_unsigned(x.type));
    if (expr_size(x) <= room && type_is_real(x.type) == type_is_real(type))
        return x;
    if (type_is_real(x.type) && expr_size(x) > room)
        return expr_cast(g, (Expr){TEXT(g, "(%s > 0)", x.text), I32, 0, 1}, type);
    static const Type narrower[] = {U32, I32, U16, I16, U8, I8};
    for (unsigned i = BELOW(g, 2); expr_size(x) > room && i < COUNT_OF(narrower); i += 2)
        if (type_highest(narrower[i]) < room)
            x = expr_cast(g, x, narrower[i]);
    x = expr_size(x) > room ? expr_binary(g, x, '&', expr_number(g, 3)) : x;
    return type_is_real(type) ? expr_cast(g, x, type) : x;
}

Expr term_factor(Generator *g, Type type)
{
    if (!type_is_real(type)) {
        Expr x = term_integer(g, BELOW(g, 2));
        return expr_binary(g, expr_cast(g, x, type_size(type) == 8 ? U64 : U32), '|',
                           expr_number(g, 1));
    }
    const char *name = TEXT(g, "factors_%s", type_info[type].suffix);
    return operand_extra(g, (Buffer){name, type, .values = VALUES_FACTORS});
}
