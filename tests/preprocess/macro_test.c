#include "preprocess/expanded.h"
#include "support/shell.h"

#define QUOTE "#define Q(...) #__VA_ARGS__\n#define EQ(...) Q(__VA_ARGS__)\n"
#define JOIN "#define J(a, b) a ## b\n#define EJ(a, b) J(a, b)\n"

Test(preprocess_macro, needs_a_parenthesis_to_call)
{
    ASSERT_EXPANDS("#define F(x) [x]\n#define O (x)\nF + F\n(1) O F((a, b)) F()",
                   "F + [ 1 ] ( x ) [ ( a , b ) ] [ ]");
}

Test(preprocess_macro, does_not_expand_itself)
{
    ASSERT_EXPANDS("#define A B A\n#define B A b\nA B", "A b A B A b");
    ASSERT_EXPANDS("#define I(x) x\n#define S S + 1\nI(I(S)) I(I)(2)", "S + 1 I ( 2 )");
}

Test(preprocess_macro, rescans_with_what_follows)
{
    ASSERT_EXPANDS("#define ODD(x) x EVEN\n#define EVEN(x) -x ODD\nODD(1)(2)(3)", "1 - 2 3 EVEN");
    ASSERT_EXPANDS("#define NONE\n#define LATER(m) m NONE\n#define NOW(x) x\n#define F() 1\n"
                   "LATER(F)() NOW(LATER(F)())",
                   "F ( ) 1");
}

Test(preprocess_macro, quotes_arguments_as_written)
{
    ASSERT_EXPANDS(QUOTE "#define N 4\nQ(N) EQ(N) Q() Q(  a  +\n b/**/c,d )",
                   "\"N\" \"4\" \"\" \"a + b c,d\"");
    ASSERT_EXPANDS(QUOTE "Q(\"a\\n\" '\"')", "\"\\\"a\\\\n\\\" '\\\"'\"");
    ASSERT_EXPANDS(QUOTE "#define E\n#define P(x) (x)\nEQ(a E+P( b ))", "\"a +(b)\"");
}

Test(preprocess_macro, pastes_arguments_as_written)
{
    ASSERT_EXPANDS(
        JOIN "#define N 4\n#define aN z\nJ(a, N) EJ(a, N) J(, N) J(a, ) J(, ) J(x y, 1 2) J(<, <=)",
        "z a4 4 a x y1 2 <<=");
    ASSERT_EXPANDS("#define T(a, b, c) a ## b ## c\nT(1, , 3) T(, , ) T(1, e, +)", "13 1e+");
    ASSERT_REFUSED(JOIN "J(+, a)", "k.c:3:1: error: pasting '+' and 'a' does not give a token");
    ASSERT_REFUSED(JOIN "J(/, /)", "does not give a token");
}

Test(preprocess_macro, takes_any_number_of_arguments)
{
    ASSERT_EXPANDS(
        "#define V(a, ...) a[__VA_ARGS__]\n#define G(rest...) {rest}\nV(x) V(x, 1, 2) G(1, 2)",
        "x [ ] x [ 1 , 2 ] { 1 , 2 }");
    ASSERT_EXPANDS("#define C(a, ...) (a, ## __VA_ARGS__)\nC(1) C(1, ) C(1, 2, 3)",
                   "( 1 ) ( 1 , ) ( 1 , 2 , 3 )");
}

Test(preprocess_macro, keeps_va_opt_only_if_the_arguments_expand_to_something)
{
    ASSERT_EXPANDS(
        "#define E\n#define O(a, ...) a __VA_OPT__((+ __VA_ARGS__))\nO(1) O(2, E) O(3, 4)",
        "1 2 3 ( + 4 )");
    ASSERT_EXPANDS("#define O(a, ...) a ## __VA_OPT__(_ ## a) ## z #__VA_OPT__(a a)\nO(x) O(y, 1)",
                   "xz \"\" y_yz \"y y\"");
}

Test(preprocess_macro, obeys_directives_among_its_arguments)
{
    ASSERT_EXPANDS("#define F(a, b) b a\nF(1,\n#if 0\n2\n#else\n3\n#endif\n)", "3 1");
}

Test(preprocess_macro, can_be_redefined_saved_and_undefined)
{
    ASSERT_EXPANDS("#define N 1\nN\n#pragma push_macro(\"N\")\n#define N 2\nN\n#undef "
                   "N\nN\n#pragma pop_macro(\"N\")\nN",
                   "1 2 N 1");
}

Test(preprocess_macro, places_its_body_at_the_call_and_arguments_where_they_are)
{
    Run run = {.text = "#define NEG(x) -x\n\n  NEG(\na)"};
    cr_assert_str_eq(expanded(&run), "- a");
    cr_assert(run.tokens.items[0].loc.line == 3 && run.tokens.items[0].loc.column == 3);
    cr_assert(run.tokens.items[1].loc.line == 4 && run.tokens.items[1].loc.column == 1);
}

Test(preprocess_macro, has_the_predefined_ones)
{
    ASSERT_EXPANDS(
        "#define L __LINE__\nL __FILE__ __COUNTER__ __COUNTER__ __FOLDJIT__ __STDC_VERSION__",
        "2 \"k.c\" 0 1 1 201112L");
    ASSERT_EXPANDS("__SSE2__ __x86_64__ __ARM_NEON", "__SSE2__ __x86_64__ __ARM_NEON");
}

Test(preprocess_macro, takes_definitions_from_the_options_in_order)
{
    const char *defines[] = {"A", "B=1", "B=x=2", "C=", "D=\\", "F(x)=x*x"};
    Run run = {.text = "A B C F(3)", .options.defines = {defines, COUNT_OF(defines), 0}};
    cr_assert_str_eq(expanded(&run), "1 x = 2 3 * 3");
    defines[0] = "1A";
    ASSERT_CONTAINS(refusal(&run), "<command line>:1:9: error: expected a macro name");
    defines[0] = "A=1\n2";
    ASSERT_CONTAINS(refusal(&run), "-DA: a definition must be on one line");
}

Test(preprocess_macro, refuses_bad_definitions)
{
    ASSERT_REFUSED("#define", "k.c:1:8: error: expected a macro name");
    ASSERT_REFUSED("#define defined", "'defined' cannot be a macro name");
    ASSERT_REFUSED("#define F(a, a)", "k.c:1:14: error: duplicate macro parameter 'a'");
    ASSERT_REFUSED("#define F(a,)", "expected a parameter name");
    ASSERT_REFUSED("#define F(..., a)", "expected ')' after the macro's parameters");
    ASSERT_REFUSED("#define F(a) #", "'#' is not followed by a macro parameter");
    ASSERT_REFUSED("#define A ## a", "'##' has no left operand");
    ASSERT_REFUSED("#define A a ##", "'##' has no right operand");
    ASSERT_REFUSED("#define F(...) __VA_OPT__(a", "expected ')' after the content of __VA_OPT__");
    ASSERT_REFUSED("#define F(...) __VA_OPT__(__VA_OPT__())", "cannot be nested");
}

Test(preprocess_macro, refuses_bad_calls)
{
    ASSERT_REFUSED("#define F(a, b)\n F(1)", "k.c:2:2: error: macro 'F' takes 2 arguments, not 1");
    ASSERT_REFUSED("#define F()\nF(1)", "takes 0 arguments, not 1");
    ASSERT_REFUSED("#define F(a, b, ...)\nF(1)", "takes at least 2 arguments, not 1");
    ASSERT_REFUSED("#define F(a)\nF((1)\n",
                   "k.c:2:1: error: the call of macro 'F' has no closing ')'");
}

Test(preprocess_macro, expands_a_sum_of_100000_terms)
{
    Run run = {
        .text = "#define TEN(x) x + x + x + x + x + x + x + x + x + x\nTEN(TEN(TEN(TEN(TEN(a)))))"};
    expanded(&run);
    cr_assert_eq(run.tokens.count, 200000);
}
