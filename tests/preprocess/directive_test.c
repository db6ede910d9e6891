#include "preprocess/expanded.h"
#include "support/shell.h"

static void assert_holds(const char *condition)
{
    const char *source = text_format("#define ONE 1\n#define F(x) x\n#if %s\ny\n#endif", condition);
    cr_assert_str_eq(expanded(&(Run){.text = source}), "y", "#if %s", condition);
}

Test(preprocess_condition, computes_as_c_does_in_64_bits)
{
    assert_holds("1 + 2 * 3 == 7 && 10 - 3 - 2 == 5 && (1 | 6 ^ 3 & 2) == 5 && 1 << 40 > 1");
    assert_holds("-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && ~0 == -1 && !0 && +1");
    assert_holds("-1 < 0 && -1 > 0u && 0xffffffffffffffff > 0 && (1 ? -1 : 0u) > 0");
    assert_holds("2 <= 2 && 2 >= 2 && 1 != 2 && -1u >> 63 == 1 && 1 << 64 == 0");
    assert_holds("010 == 8 && 0x1fULL == 31 && 0b101 == 5 && (0 ? 1 : 0 ? 2 : 3) == 3");
    assert_holds("(-9223372036854775807 - 1) / -1 < 0");
    assert_holds("'a' == 97 && '\\n' == 10 && '\\101' == 65 && L'\\x100' == 256 && '\\0' == 0");
}

Test(preprocess_condition, does_not_evaluate_what_is_passed_over)
{
    assert_holds("(1 || 1 / 0) && !(0 && 1 % 0) && (1 ? 1 : 1 / 0)");
    ASSERT_EXPANDS("#if 1\na\n#elif 1 / 0\n#endif\n#if 0\n#if (\n#nonsense\n#endif\n#endif", "a");
}

Test(preprocess_condition, expands_macros_and_answers_queries)
{
    assert_holds("F(ONE) && unknown == 0 && defined ONE && defined(F) && !defined(unknown)");
    assert_holds(
        "defined __has_include && __has_include(<math.h>) && !__has_include(<immintrin.h>)");
    assert_holds("__has_builtin(__builtin_popcount) && __has_builtin(__builtin_fmaxf)");
    assert_holds("!__has_builtin(__builtin_ia32_pause) && !__has_attribute(vector_size)");
    assert_holds("__has_attribute(always_inline) && __has_attribute(__unused__)");
}

Test(preprocess_condition, refuses_bad_expressions)
{
    ASSERT_REFUSED("#if", "k.c:1:4: error: expected a value");
    ASSERT_REFUSED("#if 1 2", "k.c:1:7: error: unexpected '2'");
    ASSERT_REFUSED("#if (1", "expected ')'");
    ASSERT_REFUSED("#if 1 ? 2", "expected ':'");
    ASSERT_REFUSED("#if 1 / 0", "k.c:1:7: error: division by zero");
    ASSERT_REFUSED("#if 1.5", "'1.5' is not an integer constant");
    ASSERT_REFUSED("#if 99999999999999999999", "too large");
    ASSERT_REFUSED("#if 'ab'", "not a constant of one character");
    ASSERT_REFUSED("#if ''", "not a constant of one character");
    ASSERT_REFUSED("#if defined", "expected a macro name");
    ASSERT_REFUSED("#if G(1)", "'G' is not a function-like macro");
}

Test(preprocess_directive, takes_the_first_branch_that_holds)
{
    ASSERT_EXPANDS("#define A\n#ifndef A\n1\n#elifdef B\n2\n#elif 1\n3\n#ifdef "
                   "A\n4\n#else\n5\n#endif\n#elif 1\n6\n#else\n7\n#endif",
                   "3 4");
    ASSERT_EXPANDS("#if 0\n#if 0\n#else\n1\n#endif\n#error no\n#else\n2\n#endif", "2");
}

Test(preprocess_directive, refuses_conditionals_that_do_not_match)
{
    ASSERT_REFUSED("\n#if 1\n", "k.c:2:2: error: #if without #endif");
    ASSERT_REFUSED("#endif", "#endif without #if");
    ASSERT_REFUSED("#if 0\n#else\n#elif 1\n#endif", "k.c:3:2: error: #elif after #else");
}

Test(preprocess_directive, renumbers_lines)
{
    ASSERT_EXPANDS("#define N 70\n#line N\n__LINE__\n# 5 \"g.y\" 1\n\n__LINE__ __FILE__",
                   "70 6 \"g.y\"");
    cr_assert_str_eq(refusal(&(Run){.text = "#line 1 \"query\"\n#error x"}),
                     "query:1:2: error: #error x\n");
    ASSERT_REFUSED("#line x", "expected a line number");
}

Test(preprocess_directive, reports_errors_and_unknown_directives)
{
    ASSERT_REFUSED("#warning fine\n#error DIM isn't  set", "k.c:2:2: error: #error DIM isn't  set");
    ASSERT_REFUSED("#inlcude <math.h>", "unknown directive '#inlcude'");
}

Test(preprocess_pragma, passes_openmp_on_with_macros_expanded)
{
    ASSERT_EXPANDS("#define N 8\n#define omp no\na\n#pragma omp simd \\\n simdlen(N)\nb",
                   "a « omp simd simdlen ( 8 ) » b");
    ASSERT_EXPANDS("#define OMP(x) _Pragma(#x)\n#define N 8\na OMP(omp simd simdlen(N)) b",
                   "a « omp simd simdlen ( 8 ) » b");
}

Test(preprocess_pragma, stays_in_place_within_an_argument)
{
    ASSERT_EXPANDS("#define F(x) { x }\nF(a\n#pragma omp b, c\nd) F(_Pragma(\"omp e\"))",
                   "{ a « omp b , c » d } { « omp e » }");
}

Test(preprocess_pragma, drops_hints)
{
    ASSERT_EXPANDS("#pragma unroll 4\n#pragma GCC ivdep\n#pragma GCC diagnostic push\n#pragma\n"
                   "#pragma clang loop vectorize(enable)\n#pragma GCC optimize(\"O3\")\n"
                   "#pragma STDC FENV_ACCESS OFF\n_Pragma(\"GCC unroll 2\") a",
                   "a");
}

Test(preprocess_pragma, refuses_those_that_change_meaning)
{
    ASSERT_REFUSED("#pragma weak f", "k.c:1:2: error: '#pragma weak' is not supported");
    ASSERT_REFUSED("#pragma pack(3)", "k.c:1:14: error: '#pragma pack' takes 1, 2, 4, 8 or 16");
    ASSERT_REFUSED(" _Pragma(\"STDC FENV_ACCESS ON\")",
                   "k.c:1:2: error: '#pragma STDC FENV_ACCESS ON'");
    ASSERT_REFUSED("#pragma GCC optimize(\"-fwrapv\")", "'#pragma GCC optimize'");
    ASSERT_REFUSED("_Pragma(pack)", "_Pragma takes a string literal");
}

Test(preprocess_pragma, refuses_a_ban_on_fusing_only_where_it_would_be_broken)
{
    Run run = {.text = "#pragma STDC FP_CONTRACT OFF\na"};
    cr_assert_str_eq(expanded(&run), "a");
    run.options.fp = FP_MODE_REASSOC;
    ASSERT_CONTAINS(refusal(&run), "can be honoured only with --fp=exact");
}
