#include "cfront/front.h"

#include <criterion/criterion.h>

/* `text` with `opener` repeated at its first `$` and `closer` at its second. */
typedef struct {
    const char *text, *opener, *closer;
} Pattern;

static const char *expand(Pattern pattern, int count)
{
    char *source = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&source, &size);
    const char *piece = pattern.opener;
    for (const char *c = pattern.text; *c; c++) {
        if (*c != '$') {
            fputc(*c, out);
            continue;
        }
        for (int i = 0; i < count; i++)
            fputs(piece, out);
        piece = pattern.closer;
    }
    fclose(out);
    return source;
}

static void expect_chain(const char *text, const char *link)
{
    enum { TERMS = 100000 };
    const IrModule *module = front_compile(expand((Pattern){text, link, ""}, TERMS), FP_MODE_EXACT);
    cr_assert_geq(module->functions.items[0]->value_count, TERMS);
}

Test(c_limits, a_sum_may_be_long)
{
    expect_chain("int f(int x) { return $x; }", "x + ");
}

Test(c_limits, a_chain_of_tests_may_be_long)
{
    expect_chain("int f(int x) { return $x; }", "x && ");
}

Test(c_limits, a_chain_of_commas_may_be_long)
{
    expect_chain("int f(int x) { return $x; }", "x, ");
}

Test(c_limits, a_chain_of_choices_may_be_long)
{
    expect_chain("int f(int x) { return $0; }", "x ? 1 : ");
}

Test(c_limits, a_chain_of_else_ifs_may_be_long)
{
    expect_chain("void f(int x) { $; }", "if (x) ; else ");
}

static const Pattern nestings[] = {
    {"int f(int x) { return $x$; }", "(x + ", ")"},
    {"int f(int x) { return $x$; }", "- ", ""},
    {"int f(int x) { return $x$; }", "(long)", ""},
    {"int f(int x) { return $x$; }", "x += ", ""},
    {"int f(int x) { return $x$; }", "f(", ")"},
    {"int f(int x) { return $x$; }", "x ? ", " : 0"},
    {"int f(int *p) { return $0$; }", "p[", "]"},
    {"void f(void) { $ $ }", "{", "}"},
    {"void f(int x) { $; }", "while (x) ", ""},
    {"int $x$;", "(", ")"},
    {"int $x;", "*", ""},
    {"int x = $1$;", "{", "}"},
    {"$int $x;", "struct { ", "m; } "},
    {"$int$ x;", "__typeof__(", ")"},
};

Test(c_limits, nesting_may_reach_a_thousand_levels)
{
    for (size_t i = 0; i < COUNT_OF(nestings); i++) {
        const IrModule *module = front_compile(expand(nestings[i], 1000), FP_MODE_EXACT);
        cr_assert_eq(module->functions.count + module->globals.count, 1);
    }
}

Test(c_limits, deeper_nesting_is_an_error)
{
    for (size_t i = 0; i < COUNT_OF(nestings); i++)
        ASSERT_CONTAINS(front_failure(expand(nestings[i], 2000)),
                        "nested too deeply: the limit is 1024 levels");
}
