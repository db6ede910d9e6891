/* One update of each kind of reduction, in its several spellings. */
#include "soak/rules.h"

#include <string.h>

Expr variable(Generator *g, char letter, Type type, const char *start)
{
    Scope *scope = g->scope;
    unsigned key[] = {g->name, (unsigned)letter};
    Expr **known = (Expr **)map_slot(g->arena, &scope->declared, key, sizeof key);
    if (!*known) {
        Expr x = expr_whole(TEXT(g, "%c%u", letter, g->name), type);
        *known = arena_copy(g->arena, &x, sizeof x);
        APPEND(g, scope->before, "%s %s = %s;", type_info[type].name, x.text, start);
    }
    return **known;
}

static void give(Generator *g, Expr x)
{
    VEC_FOR (known, &g->scope->results)
        if (known->text == x.text)
            return;
    VEC_PUSH(g->arena, &g->scope->results, x);
}

Expr result(Generator *g, char letter, Expr like, const char *start)
{
    Expr x = variable(g, letter, like.type, start);
    if (type_is_real(x.type)) {
        x.hi = expr_size(like) + SMALL_REAL;
        x.lo = -x.hi;
    }
    give(g, x);
    return x;
}

const char *accumulator(Generator *g, char letter, Type type, const char *start)
{
    return result(g, letter, (Expr){.type = type}, start).text;
}

const char *any_start(Generator *g, Type type)
{
    if (type == BOOL)
        return WORD(g, "0", "1");
    if (ONE_IN(g, 2))
        return operand_scalar(g, type, VALUES_ANY).text;
    if (type_is_real(type))
        return WORD(g, "0", "-0.0", "1", "-2", "INFINITY", "-INFINITY", "NAN");
    return operand_constant(g, type).text;
}

static const char *update(Generator *g, const char *s, char op, const char *x)
{
    if (op != '-' && ONE_IN(g, 5))
        return TEXT(g, "%s = %s %c %s;", s, x, op, s);
    return TEXT(g, "%s %c= %s;", s, op, x);
}

const char *add_to(Generator *g, char letter, Expr x)
{
    Type type = type_is_real(x.type)
                    ? ONE_OF(g, Type, x.type, x.type, F64)
                    : ONE_OF(g, Type, I32, I32, U32, U32, I64, I64, U64, U8, I8, U16, I16, F32);
    x = term_summable(g, x, type);
    const char *start = "0";
    if (ONE_IN(g, 2))
        start = type == I32 || type == I64 ? operand_scalar(g, I16, VALUES_ANY).text
                                           : any_start(g, type);
    const char *s = result(g, letter, (Expr){NULL, type, 0, g->terms * expr_size(x)}, start).text;
    if (type == U32 && ONE_IN(g, 6))
        return TEXT(g, "%s = (%s + %s) & %s;", s, s, x.text, WORD(g, "255", "0xffff", "1023", "1"));
    if (type_is_real(type) && x.type == type && ONE_IN(g, 8))
        return TEXT(g, "%s = fma%s(%s, -1, %s);", s, type == F32 ? "f" : "", x.text, s);
    return update(g, s, ONE_IN(g, 5) ? '-' : '+', x.text);
}

static const char *sum(Generator *g)
{
    return add_to(g, 's', term_any(g));
}

static const char *wide_sum(Generator *g)
{
    Expr x = term_integer(g, BELOW(g, 2)), y = term_integer(g, 0);
    const char *sign = WORD(g, "", "unsigned "), *s = TEXT(g, "wide%u", g->name);
    if (!map_get(&g->scope->declared, s, strlen(s))) {
        *map_slot(g->arena, &g->scope->declared, s, strlen(s)) = g;
        APPEND(g, g->scope->before, "%s__int128 %s = 1;", sign, s);
        give(g, expr_whole(TEXT(g, "(uint64_t)%s", s), U64));
        give(g, expr_whole(TEXT(g, "(uint64_t)(%s >> 64)", s), U64));
    }
    if (ONE_IN(g, 3) && expr_size(y) <= UINT32_MAX)
        x.text = TEXT(g, "(__int128)%s * %s", x.text, y.text);
    return update(g, s, ONE_IN(g, 4) ? '-' : '+', x.text);
}

static const char *count(Generator *g)
{
    const char *condition = term_condition(g, 1);
    const char *s = accumulator(g, 's', any_integer_type(g), "0");
    return ONE_IN(g, 2) ? TEXT(g, "if (%s) %s++;", condition, s)
                        : TEXT(g, "%s += !!%s;", s, condition);
}

static const char *product(Generator *g)
{
    Type type = ONE_OF(g, Type, U8, I16, U32, I32, U64, F32, F64);
    const char *start = ONE_IN(g, 2) ? "1" : any_start(g, type);
    const char *s = result(g, 's', (Expr){NULL, type, 0, INT64_MAX}, start).text;
    return update(g, s, '*', term_factor(g, type).text);
}

static const char *logic(Generator *g)
{
    Expr x = term_integer(g, BELOW(g, 3));
    Type type = ONE_IN(g, 2) ? x.type : any_integer_type(g);
    char op = ONE_OF(g, char, '&', '|', '^');
    const char *start = ONE_IN(g, 2) ? any_start(g, type) : op == '&' ? "-1" : "0";
    return update(g, accumulator(g, 's', type, start), op, x.text);
}

static Expr wrapping_term(Generator *g, Type type)
{
    return term_summable(g, term_integer(g, BELOW(g, 2)), type);
}

static const char *polynomial(Generator *g)
{
    Type type = ONE_OF(g, Type, U32, U32, U64, U16, U8);
    const char *h = accumulator(g, 'h', type, any_start(g, type)), *x = wrapping_term(g, type).text;
    const char *factor = WORD(g, "31u", "33u", "2u", "-1ul", "16777619u", "256u", "10u");
    switch (BELOW(g, 4)) {
    case 0:
        return TEXT(g, "%s = (%s + %s) * %s;", h, h, x, factor);
    case 1:
        return TEXT(g, "%s = (%s * 1u << 5) - %s + %s;", h, h, h, x);
    default:
        return TEXT(g, "%s = %s * %s %s %s;", h, h, factor, WORD(g, "+", "+", "-"), x);
    }
}

static const char *sum_of_sums(Generator *g)
{
    Type type = ONE_OF(g, Type, U32, U32, U64, U16, U8);
    const char *s = accumulator(g, 's', type, any_start(g, type));
    Type outer = ONE_IN(g, 4) ? type_unsigned(any_integer_type(g)) : type;
    const char *t = accumulator(g, 't', outer, any_start(g, outer));
    const char *inner = TEXT(g, "%s += %s;", s, wrapping_term(g, type).text);
    const char *second = TEXT(g, "%s %s %s;", t, WORD(g, "+=", "+=", "-=", "+= 3 *"), s);
    return ONE_IN(g, 3) ? TEXT(g, "%s\n%s", second, inner) : TEXT(g, "%s\n%s", inner, second);
}

static const char *saturating(Generator *g)
{
    Type type = ONE_OF(g, Type, U8, U16, U32);
    const char *s = accumulator(g, 's', type, ONE_IN(g, 2) ? "0" : any_start(g, type));
    Expr x = term_integer(g, BELOW(g, 2));
    x = expr_cast(g, x, ONE_OF(g, Type, U8, type));
    const char *name = type_info[type].name;
    if (ONE_IN(g, 2))
        return TEXT(g, "{\n%s t = %s + %s;\n%s = t < %s ? (%s)-1 : t;\n}", name, s, x.text, s, s,
                    name);
    const char *cap = expr_number(g, ONE_IN(g, 3) ? 200 : type_highest(type)).text;
    const char *wide = type == U32 ? "uint64_t" : WORD(g, "int", "unsigned");
    return TEXT(g, "{\n%s t = (%s)%s + %s;\n%s = t > %s ? %s : t;\n}", wide, wide, s, x.text, s,
                cap, cap);
}

static const char *previous(Generator *g)
{
    const char *lines = NULL;
    Expr x = named(g, term_any(g), &lines);
    x = x.type <= U64 ? expr_whole("x", x.type) : x;
    Expr last = result(g, 'l', x, any_start(g, x.type));
    const char *moves = TEXT(g, "%s = x;", last.text);
    if (ONE_IN(g, 4)) {
        const char *nearer = last.text;
        last = result(g, 'o', x, any_start(g, x.type));
        moves = TEXT(g, "%s = %s;\n%s", last.text, nearer, moves);
    }
    Expr change = ONE_IN(g, 3) ? (Expr){TEXT(g, "(x > %s)", last.text), I32, 0, 1}
                               : expr_binary(g, x, '-', last);
    return TEXT(g, "%s%s\n%s\n}", lines, add_to(g, 's', change), moves);
}

Buffer output(Generator *g, const char *name, Type type)
{
    const Buffer *input = g->inputs[0].buffer;
    bool is_restrict = ONE_IN(g, 3);
    bool may_overlap = input->values == VALUES_ANY && !is_restrict && !input->is_restrict &&
                       (input->type == type || (input->type <= U64 && type <= U64));
    return (Buffer){TEXT(g, "%s%u", name, g->name), type, .written = true,
                    .is_restrict = is_restrict, .overlaps = may_overlap ? input->name : NULL};
}

static const char *store_value(Generator *g, Expr x)
{
    Type own = g->inputs[0].buffer->type;
    Type type = type_is_real(x.type) || own > U64 || ONE_IN(g, 3) ? x.type : own;
    Buffer buffer = output(g, "out", type == BOOL ? U8 : type);
    const char *place = operand_extra(g, buffer).text;
    bool adds = type_is_real(type) ? !g->regrouped : !type_info[type].is_signed && type >= U32;
    return TEXT(g, "%s %s %s;", place, adds && ONE_IN(g, 4) ? "+=" : "=", x.text);
}

static const char *store(Generator *g)
{
    Expr x = term_any(g);
    const char *stored = store_value(g, x);
    return ONE_IN(g, 2) ? TEXT(g, "%s\n%s", stored, add_to(g, 's', x)) : stored;
}

static const char *store_in_place(Generator *g)
{
    Array array = g->inputs[BELOW(g, 2)];
    Type type = array.buffer->type;
    if (array.buffer->values != VALUES_ANY || type == BOOL)
        return store(g);
    unsigned depth = 1 + BELOW(g, 2);
    Expr x = type_is_real(type) ? term_real(g, type_promoted(type), depth) : term_integer(g, depth);
    array.buffer->written = true;
    const char *stored = TEXT(g, "%s = %s;", operand_element(g, array).text, x.text);
    return TEXT(g, "%s\n%s", stored, sum(g));
}

static const char *sum_in_memory(Generator *g)
{
    Expr x = term_any(g);
    Type type = type_is_real(x.type) ? x.type : type_unsigned(any_integer_type(g));
    Buffer buffer = output(g, "total", type);
    buffer.length = 1;
    buffer.values = type_is_real(type) && g->regrouped ? VALUES_SMALL : VALUES_ANY;
    return TEXT(g, "*%s += %s;", kernel_buffer(g->kernel, buffer)->name,
                term_summable(g, x, type).text);
}

static const char *running_total(Generator *g)
{
    Expr s = result(g, 's', (Expr){.type = U32}, "0");
    const char *added = TEXT(g, "%s += %s;", s.text, wrapping_term(g, U32).text);
    return TEXT(g, "%s\n%s", added, ONE_IN(g, 2) ? store_value(g, s) : keep_extreme(g, s));
}

static const char *packed_bits(Generator *g)
{
    Type type = ONE_OF(g, Type, U32, U64);
    const char *s = accumulator(g, 's', type, "0"), *condition = term_condition(g, 1);
    const char *place = TEXT(g, "%s %% %u", operand_position(g).text, 8 * type_size(type));
    switch (BELOW(g, 4)) {
    case 0:
        return TEXT(g, "%s = %s << 1 | !!%s;", s, s, condition);
    case 1:
        return TEXT(g, "if (%s) %s |= (%s)1 << %s;", condition, s, type_info[type].name, place);
    default:
        return TEXT(g, "%s %s (%s)!!%s << %s;", s, WORD(g, "|=", "+=", "^="), type_info[type].name,
                    condition, place);
    }
}

static const char *induction(Generator *g)
{
    Type type = type_unsigned(any_integer_type(g));
    Expr j = result(g, 'j', (Expr){.type = type}, any_start(g, type));
    Expr step = ONE_IN(g, 2) ? operand_constant(g, I8) : operand_scalar(g, U8, VALUES_ANY);
    Expr x = term_integer(g, 0);
    x = expr_binary(g, x, ONE_OF(g, char, '*', '^'), j);
    return TEXT(g, "%s\n%s += %s;", add_to(g, 's', x), j.text, step.text);
}

static const char *real_induction(Generator *g)
{
    Type type = any_real_type(g);
    Expr j = variable(g, 'j', type, WORD(g, "0", "1", "-3"));
    j.hi = g->regrouped ? SMALL_REAL * (g->terms + 1) : j.hi;
    const char *step = operand_constant(g, type).text;
    Expr x = expr_binary(g, term_real(g, type, 0), '*', j);
    x = !g->regrouped || expr_fits(x, type) ? x : j;
    return TEXT(g, "%s\n%s += %s;", add_to(g, 's', x), j.text, step);
}

static const char *alternating(Generator *g)
{
    Expr sign = variable(g, 'g', I32, WORD(g, "1", "-1", "3")), x = term_any(g);
    sign.lo = -3;
    sign.hi = 3;
    x = expr_binary(g, x, '*', expr_cast(g, sign, type_is_real(x.type) ? x.type : I32));
    return TEXT(g, "%s\n%s %s;", add_to(g, 's', x), sign.text,
                ONE_IN(g, 3)   ? "*= -1"
                : ONE_IN(g, 2) ? "^= 1"
                               : TEXT(g, "= -%s", sign.text));
}

static const char *guarded(Generator *g, const char *statements)
{
    const char *condition = term_condition(g, 1);
    if (g->scope->may_skip && ONE_IN(g, 4))
        return TEXT(g, "if (%s) continue;\n%s", condition, statements);
    if (ONE_IN(g, 6))
        return TEXT(g, "if (%s) {\n%s\n} else {\n%s\n}", condition, statements,
                    add_to(g, 'e', term_any(g)));
    return TEXT(g, "if (%s) {\n%s\n}", condition, statements);
}

void reduction_add(Generator *g)
{
    static const struct {
        Rule *rule;
        unsigned weight;
    } kinds[] = {
        {sum, 60},
        {wide_sum, 3},
        {count, 8},
        {product, 6},
        {logic, 12},
        {extreme, 22},
        {both_extremes, 3},
        {position_of_extreme, 16},
        {index_of_extreme, 3},
        {first_or_better, 6},
        {rare_change, 8},
        {extremes_in_memory, 3},
        {alternating, 2},
        {last_match, 6},
        {first_match, 6},
        {any_or_all, 8},
        {early_exit, 10},
        {polynomial, 6},
        {sum_of_sums, 6},
        {saturating, 4},
        {previous, 6},
        {store, 10},
        {store_in_place, 6},
        {sum_in_memory, 4},
        {running_total, 1},
        {packed_bits, 4},
        {induction, 2},
        {real_induction, 1},
    };
    unsigned kind = 0, all = 0;
    for (unsigned i = 0; i < COUNT_OF(kinds); i++) {
        all += kinds[i].weight;
        kind = BELOW(g, all) < kinds[i].weight ? i : kind;
    }
    const char *statements = kinds[kind].rule(g);
    APPEND(g, g->scope->body, "%s", ONE_IN(g, 5) ? guarded(g, statements) : statements);
}

void reduction_take(Generator *g, Expr value)
{
    unsigned rule = BELOW(g, 5);
    const char *statements = rule < 3    ? store_value(g, value)
                             : rule == 3 ? add_to(g, 's', value)
                                         : keep_extreme(g, value);
    APPEND(g, g->scope->body, "%s", statements);
}

void reduction_by_column(Generator *g, const char *column)
{
    Expr x = term_any(g);
    Type type = type_is_real(x.type) ? x.type : type_unsigned(any_integer_type(g));
    Buffer buffer = output(g, "columns", type);
    buffer.length = INDEX_LIMIT;
    buffer.values = type_is_real(type) && g->regrouped ? VALUES_SMALL : VALUES_ANY;
    const char *place = TEXT(g, "%s[%s]", kernel_buffer(g->kernel, buffer)->name, column);
    const char *statement =
        ONE_IN(g, 3) ? TEXT(g, "{\n%s x = %s;\nif (x %s %s) %s = x;\n}", type_info[type].name,
                            x.text, WORD(g, "<", ">", ">="), place, place)
                     : update(g, place, '+', term_summable(g, x, type).text);
    APPEND(g, g->scope->body, "%s", ONE_IN(g, 8) ? guarded(g, statement) : statement);
}
