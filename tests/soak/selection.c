/* Updates that keep one element, or say whether there was one. */
#include "soak/rules.h"

/* A test of whether `x` should displace `best`. */
static const char *displaces(Generator *g, Expr x, const char *best)
{
    const char *order = WORD(g, "<", ">", "<", ">", "<=", ">=");
    const char *test = ONE_IN(g, 3) ? TEXT(g, "%s %s %s", best, order, x.text)
                                    : TEXT(g, "%s %s %s", x.text, order, best);
    switch (BELOW(g, type_is_real(x.type) ? 10 : 30)) {
    case 0:
        return TEXT(g, "!(%s)", test);
    case 1:
        return TEXT(g, "%s || %s != %s", test, x.text, x.text);
    case 2:
        return TEXT(g, "%s || %s != %s", test, best, best);
    case 3:
        return TEXT(g, "%s == %s && !(%s)", best, best, test);
    default:
        return test;
    }
}

Expr named(Generator *g, Expr x, const char **lines)
{
    x = x.type <= U64 && ONE_IN(g, 4) ? expr_cast(g, x, any_integer_type(g)) : x;
    APPEND(g, *lines, "{\n%s x = %s;", type_info[x.type].name, x.text);
    x.text = "x";
    return x;
}

static Expr best_of(Generator *g, Expr x)
{
    x.type = x.type < I32 && ONE_IN(g, 4) ? I32 : x.type;
    return result(g, 'm', x, any_start(g, x.type));
}

const char *keep_extreme(Generator *g, Expr key)
{
    const char *lines = NULL;
    Expr x = named(g, key, &lines);
    const char *m = best_of(g, x).text, *test = displaces(g, x, m);
    if (type_is_real(x.type) && ONE_IN(g, 4)) {
        g->kernel->any_zero = true;
        return TEXT(g, "%s%s = %s%s(%s, x);\n}", lines, m, WORD(g, "fmin", "fmax"),
                    x.type == F32 ? "f" : "", m);
    }
    switch (BELOW(g, 3)) {
    case 0:
        return TEXT(g, "%sif (%s) %s = x;\n}", lines, test, m);
    case 1:
        return TEXT(g, "%s%s = %s ? x : %s;\n}", lines, m, test, m);
    default:
        return TEXT(g, "%s%s = %s ? %s : x;\n}", lines, m, test, m);
    }
}

const char *extreme(Generator *g)
{
    return keep_extreme(g, term_any(g));
}

/* An assignment that records the current element. */
static const char *record(Generator *g, char letter)
{
    Expr x = ONE_IN(g, 4) ? term_any(g) : operand_position(g);
    const char *start = ONE_IN(g, 4) ? any_start(g, x.type) : WORD(g, "0", "-1");
    return TEXT(g, "%s = %s;", result(g, letter, x, start).text, x.text);
}

const char *position_of_extreme(Generator *g)
{
    const char *lines = NULL;
    Expr x = named(g, term_any(g), &lines);
    const char *m = best_of(g, x).text, *test = displaces(g, x, m), *records = record(g, 'p');
    if (ONE_IN(g, 5))
        records = TEXT(g, "%s\n%s", records, record(g, 'q'));
    if (ONE_IN(g, 5))
        test = TEXT(g, "%s && (%s)", term_condition(g, 0), test);
    const char *own_test = ONE_IN(g, 8) ? displaces(g, x, m) : test;
    if (own_test != test || ONE_IN(g, 4))
        return TEXT(g, "%sif (%s) {\n%s\n}\n%s = %s ? x : %s;\n}", lines, test, records, m,
                    own_test, m);
    return TEXT(g, "%sif (%s) {\n%s = x;\n%s\n}\n}", lines, test, m, records);
}

const char *both_extremes(Generator *g)
{
    const char *lines = NULL;
    Expr x = named(g, term_any(g), &lines);
    const char *start = any_start(g, x.type), *lo = result(g, 'm', x, start).text;
    const char *hi = result(g, 'n', x, ONE_IN(g, 3) ? any_start(g, x.type) : start).text;
    return TEXT(g, "%sif (x < %s) %s = x;\n%sif (x > %s) %s = x;\n}", lines, lo, lo,
                WORD(g, "", "else "), hi, hi);
}

/* The best is read again from memory. */
const char *index_of_extreme(Generator *g)
{
    if (g->at.walks)
        return position_of_extreme(g);
    const char *p = accumulator(g, 'p', ONE_OF(g, Type, I32, I64, U64), "0");
    Array array = {g->inputs[0].buffer, .stride = 1};
    const char *name = array.buffer->name, *at = operand_index(g, array);
    const char *line = TEXT(g, "if (%s[%s] %s %s[%s]) %s = %s;", name, at,
                            WORD(g, "<", ">", "<=", ">="), name, p, p, at);
    if (!ONE_IN(g, 4))
        return line;
    const char *q = accumulator(g, 'q', I32, "0");
    return TEXT(g, "%s\nelse if (%s[%s] %s %s[%s]) %s = %s;", line, name, at, WORD(g, "<", ">"),
                name, q, q, at);
}

const char *last_match(Generator *g)
{
    const char *condition = term_condition(g, 1);
    return TEXT(g, "if (%s) %s", condition, record(g, 'p'));
}

const char *first_match(Generator *g)
{
    const char *condition = term_condition(g, 1);
    if (ONE_IN(g, 3)) {
        const char *found = accumulator(g, 'f', ONE_OF(g, Type, BOOL, I32), "0");
        return TEXT(g, "if (!%s && %s) {\n%s = 1;\n%s\n}", found, condition, found, record(g, 'p'));
    }
    const char *p = accumulator(g, 'p', ONE_OF(g, Type, I32, I64, I16), "-1");
    const char *unset = TEXT(g, "%s %s", p, WORD(g, "< 0", "== -1"));
    const char *test = ONE_IN(g, 2) ? TEXT(g, "%s && %s", unset, condition)
                                    : TEXT(g, "%s && %s", condition, unset);
    return TEXT(g, "if (%s) %s = %s;", test, p, operand_position(g).text);
}

const char *any_or_all(Generator *g)
{
    const char *condition = term_condition(g, 1);
    bool all = ONE_IN(g, 2);
    Type type = ONE_OF(g, Type, BOOL, BOOL, I32, U8);
    const char *f = accumulator(g, 'f', type, ONE_IN(g, 6) ? any_start(g, type) : all ? "1" : "0");
    switch (BELOW(g, 4)) {
    case 0:
        return TEXT(g, "%s = %s %s %s;", f, f, all ? "&&" : "||", condition);
    case 1:
        return TEXT(g, "%s %c= !!%s;", f, all ? '&' : '|', condition);
    case 2:
        return TEXT(g, "%s ^= !!%s;", f, condition);
    default:
        return TEXT(g, "if (%s) %s = %d;", condition, f, !all);
    }
}

const char *early_exit(Generator *g)
{
    if (!g->scope->may_leave)
        return first_match(g);
    const char *condition = term_condition(g, 1);
    return TEXT(g, "if (%s) {\n%s\nbreak;\n}", condition, record(g, 'p'));
}

/* The first element is taken whatever it is. */
const char *first_or_better(Generator *g)
{
    const char *lines = NULL, *at = operand_position(g).text;
    Expr x = named(g, term_any(g), &lines);
    const char *m = best_of(g, x).text, *test = displaces(g, x, m), *first = NULL, *noted = "";
    unsigned form = BELOW(g, 4);
    if (form < 2) {
        const char *p = accumulator(g, 'p', ONE_OF(g, Type, I32, I64, I16), "-1");
        first = TEXT(g, "%s %s", p, WORD(g, "< 0", "== -1"));
        noted = TEXT(g, "%s = %s;\n", p, at);
    } else if (form == 2) {
        const char *f = accumulator(g, 'f', ONE_OF(g, Type, BOOL, I32), "0");
        first = TEXT(g, "!%s", f);
        noted = TEXT(g, "%s %s;\n", f, WORD(g, "= 1", "= 1", "^= 1"));
    } else {
        first = TEXT(g, "%s == 0", at);
    }
    return TEXT(g, "%sif (%s || (%s)) {\n%s = x;\n%s}\n}", lines, first, test, m, noted);
}

/* Selections that are no kind of reduction, but seldom change anything. */
const char *rare_change(Generator *g)
{
    const char *lines = NULL;
    Expr x = named(g, term_any(g), &lines);
    const char *m = best_of(g, x).text, *test = displaces(g, x, m);
    unsigned form = BELOW(g, 4);
    if (form == 0) {
        const char *next = result(g, 'n', x, any_start(g, x.type)).text;
        return TEXT(g, "%sif (%s) {\n%s = %s;\n%s = x;\n} else if (%s) %s = x;\n}", lines, test,
                    next, m, m, displaces(g, x, next), next);
    }
    if (form == 1) {
        Expr y = term_integer(g, 0);
        const char *n = accumulator(g, 'n', y.type, any_start(g, y.type));
        return TEXT(g, "%sif ((%s) || (x == %s && %s < %s)) {\n%s = x;\n%s = %s;\n%s\n}\n}", lines,
                    test, m, y.text, n, m, n, y.text, record(g, 'p'));
    }
    const char *c = accumulator(g, 'c', type_unsigned(any_integer_type(g)), "0");
    if (form == 2)
        return TEXT(g, "%sif (%s) {\n%s = x;\n%s++;\n}\n}", lines, test, m, c);
    return TEXT(g, "%sif (%s) {\n%s = x;\n%s = 1;\n} else if (x == %s) %s++;\n}", lines, test, m, c,
                m, c);
}

const char *extremes_in_memory(Generator *g)
{
    const char *lines = NULL, *places[2];
    Expr x = named(g, term_any(g), &lines);
    Type type = x.type == BOOL ? U8 : x.type;
    for (unsigned i = 0; i < 2; i++) {
        Buffer buffer = output(g, i ? "high" : "low", type);
        buffer.length = 1;
        buffer.is_restrict = false;
        buffer.overlaps = i ? places[0] : NULL;
        places[i] = kernel_buffer(g->kernel, buffer)->name;
    }
    const char *start = any_start(g, type);
    APPEND(g, g->scope->before, "*%s = %s;\n*%s = %s;", places[0], start, places[1],
           ONE_IN(g, 2) ? start : any_start(g, type));
    return TEXT(g, "%sif (x < *%s) *%s = x;\n%sif (x > *%s) *%s = x;\n}", lines, places[0],
                places[0], WORD(g, "", "else "), places[1], places[1]);
}
