/* foldjit bench. Nothing here depends on the times that it prints. */
#include "measure/harness.h"
#include "runtime/error.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(bench_command, .init = sandbox_enter);

#define DOT                                                                                        \
    "float dot(const float *a, const float *b, int count)\n"                                       \
    "{ float s = 0; for (int i = 0; i < count; i++) s += a[i] * b[i]; return s; }\n"

static const char *bench(const char *source, const char *words)
{
    text_write("k.c", source);
    return shell_output("foldjit bench k.c %s", words);
}

static ShellResult bench_fails(const char *source, const char *words, const char *message)
{
    text_write("k.c", source);
    ShellResult result = shell_run("foldjit bench k.c %s", words);
    cr_assert(result.status == 1, "%s: status %d: %s", words, result.status, result.err);
    ASSERT_CONTAINS(result.err, message);
    return result;
}

Test(bench_command, prints_a_row_for_each_size)
{
    const char *out = bench(DOT, "--fp reassoc --require-vector --set sizes=8,333");
    ASSERT_CONTAINS(out, "dot(a[n], b[n], count = n): agrees with the scalar code\n");
    ASSERT_CONTAINS(out, "GB/s  speed-up\n         8 ");
    ASSERT_CONTAINS(out, "x\n       333 ");
}

Test(bench_command, counts_the_bytes_in_json)
{
    const char *out = bench(DOT, "--json --set sizes=10 --set b.len=TWICE*n -DTWICE=2");
    ASSERT_CONTAINS(out, "\"function\": \"dot\"");
    ASSERT_CONTAINS(out, "\"n\": 10,");
    ASSERT_CONTAINS(out, "\"bytes\": 120,");
    ASSERT_CONTAINS(out, "\"speedup\": ");
}

Test(bench_command, takes_a_bound_size_as_the_only_one)
{
    const char *out = bench(DOT, "--json --bind=count=96");
    ASSERT_CONTAINS(out, "\"n\": null,");
    ASSERT_CONTAINS(out, "\"bytes\": 768,");
}

Test(bench_command, gives_the_values_that_are_set)
{
    const char *source = "// check: k=6 a=5:7 sizes=4\n"
                         "void f(const short *a, int k, long n) {\n"
                         "    for (long i = 0; i < n; i++)\n"
                         "        if (a[i] < 5 || a[i] > 7 || k != 9) __builtin_trap();\n"
                         "}\n";
    ASSERT_CONTAINS(bench(source, "--set k=9"), "f(a[n] in 5:7, k = 9, n): agrees");
    bench_fails(source, "", "crashed");
    ASSERT_CONTAINS(bench("int g(int scale) { return scale; }", "--set scale=-3"), "g(scale = -3)");
    bench_fails(source, "--set k=9 --set a=5:8", "crashed");
}

Test(bench_command, finds_the_check_line_however_lines_end)
{
    static const char *const ends[] = {"\r\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const char *source = text_format("// check: k=6%sint f(int k) { return k; }", ends[i]);
        ASSERT_CONTAINS(bench(source, ""), "f(k = 6): agrees");
    }
}

Test(bench_command, has_an_error_in_json_for_source_that_is_not_utf8)
{
    ShellResult result = bench_fails("int f(int *a) { return *a; } // \xe9", "--json", "guess");
    ASSERT_CONTAINS(result.out, "\"error\": ");
}

Test(bench_command, follows_typedefs_structs_rows_and_prototypes)
{
    const char *out = bench("typedef struct { char tag; double v[2]; } item;\n"
                            "item total(const item *, const float (*)[3], unsigned);\n"
                            "item total(const item *p, const float m[][3], unsigned items) {\n"
                            "    item t = {0};\n"
                            "    while (items--) t.v[1] += p[items].v[0] * m[items][2];\n"
                            "    return t;\n"
                            "}\n"
                            "const int *last(const int a[static 5]) { return a + 4; }\n",
                            "--json --set sizes=10");
    ASSERT_CONTAINS(out, "\"p[n], m[n], items = n\"");
    ASSERT_CONTAINS(out, "\"bytes\": 360,");
    ASSERT_CONTAINS(out, "\"a[5]\"");
}

Test(bench_command, says_what_it_cannot_guess)
{
    static const char *const cases[][2] = {
        {"int f(int *a) { return *a; }", "k.c:1:12: error: cannot guess the length of 'a'"},
        {"int f(int n, int stride) { return n; }", "value of 'stride' in 'f': set stride=VALUE"},
        {"int f(int n, int len) { return n; }", "set len.value=VALUE"},
        {"int f(void *p, int n) { return n; }", "elements of 'p' in 'f': set p.type=TYPE"},
        {"int f(int **p, int n) { return n; }", "cannot guess the elements of 'p'"},
        {"struct s { int x; }; int f(struct s v) { return v.x; }", "take it by pointer"},
        {"static int f(void) { return 1; }", "exports no function"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        bench_fails(cases[i][0], "", cases[i][1]);
}

Test(bench_command, refuses_bad_settings)
{
    static const char *const cases[][2] = {
        {"--set c.len=3", "'c.len' is no setting"},
        {"--set sizes=8,,9", "'sizes' takes whole numbers"},
        {"--set a=3", "must be LOW:HIGH"},
        {"--set a=3:1", "cannot draw 'a' from the range 3:1"},
        {"--set a.len=m", "a.len:1:2: error: "},
        {"--set a.len=-n", "cannot make -1 elements for 'a'"},
        {"--set a.type=nothing", "a.type:1:"},
        {"--set align=48", "a power of two"},
        {"--function=other", "defines no function 'other'"},
        {"--language=llvm", "bench needs C source"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        bench_fails(DOT, cases[i][0], cases[i][1]);
    cr_assert(shell_run("foldjit bench k.c --set sizes").status == 2);
}

Test(bench_command, reports_an_overrun_and_goes_on)
{
    const char *source = "int past(const int *a, int n) { return a[n]; }\n" DOT;
    ShellResult result =
        bench_fails(source, "--json --set sizes=8", "scalar code of 'past' crashed");
    ASSERT_CONTAINS(result.err, "at n = 1\n  the arguments were made up: a[n], n\n");
    ASSERT_CONTAINS(result.out, "\"error\": ");
    ASSERT_CONTAINS(result.out, "\"bytes\": 64,");
    ASSERT_CONTAINS(bench(source, "--function past --set a.len=n+1 --set sizes=8"), "agrees");
}

Test(bench_command, stops_a_call_that_does_not_return)
{
    ShellResult result = shell_run("echo 'void spin(void) { for (volatile int i = 1; i;); }' |"
                                   "foldjit bench - --time-limit=3");
    cr_assert(result.status == 1);
    /* On a slow machine the compiler meets the limit first. */
    cr_assert(strstr(result.err, "'spin' ran for more than 3 s") || strstr(result.err, "limit"),
              "%s", result.err);
}

Test(bench_command, reports_answers_that_differ)
{
    bench_fails("static char mine;\n"
                "void where(unsigned long *out) { out[1] = (unsigned long)&mine; }\n",
                "--set len=2", "the answers of 'where' differ: out[1] is ");
}

Test(bench_command, accepts_the_regrouping_that_a_pragma_permits)
{
    const char *source = "float sum(const float *a, int n) {\n"
                         "    float s = 0;\n"
                         "#pragma omp simd reduction(+ : s)\n"
                         "    for (int i = 0; i < n; i++) s += a[i];\n"
                         "    return s;\n"
                         "}\n";
    ASSERT_CONTAINS(bench(source, "--set sizes=999 --width=128"), "agrees");
    bench_fails(source, "--set sizes=999 --width=128 --set scale=0", "the result is ");
}

Test(bench_command, lets_only_regrouped_floats_differ)
{
    Field real = {type_basic(TYPE_FLOAT), 0}, integer = {type_basic(TYPE_INT), 0};
    float values[] = {1, nextafterf(1, 2), 1.01F, NAN};
    const char *one = (char *)values, *near = (char *)&values[1];
    cr_assert(field_agrees(&real, near, one, 10, 1));
    cr_assert(!field_agrees(&real, near, one, 10, 0));
    cr_assert(!field_agrees(&integer, near, one, 10, 1));
    cr_assert(!field_agrees(&real, (char *)&values[2], one, 10, 1));
    cr_assert(!field_agrees(&real, (char *)&values[3], one, 10, 1));
}

static const void *call_sites[3];

#define DEFINE_WITNESS(i)                                                                          \
    static void witness##i(void)                                                                   \
    {                                                                                              \
        call_sites[i] = __builtin_return_address(0);                                               \
    }
DEFINE_WITNESS(0)
DEFINE_WITNESS(1)
DEFINE_WITNESS(2)

static void time_witnesses(Arena *arena, void *engine)
{
    KernelFile file = kernel_file_parse(arena, "k.c", bytes_of("void f(void) {}"), (Strings){0});
    Kernel kernel = kernel_describe(arena, &file, kernel_file_find(&file, "f"), "", &(Strings){0});
    Harness harness = harness_open(arena, engine, &kernel);
    Entrant entrants[] = {{.code = witness0}, {.code = witness1}, {.code = witness2}};
    harness_time(&harness, entrants, COUNT_OF(entrants), 0);
    harness_close(&harness);
}

Test(bench_command, calls_each_entrant_from_a_place_of_its_own)
{
    fj_engine *engine =
        fj_engine_new(&(fj_config){.no_cache = true, .compiler = BUILD_ROOT "/foldjit-cc"});
    fj_error *error = NULL;
    cr_assert(error_guard(time_witnesses, engine, &error), "%s", fj_error_message(error));
    for (size_t i = 0; i < COUNT_OF(call_sites); i++)
        cr_assert(call_sites[i] && call_sites[i] != call_sites[(i + 1) % COUNT_OF(call_sites)]);
    fj_engine_free(engine);
}
