/* What GCC does with the functions that foldjit leaves scalar, and how the units fit together. */
#include "support/jit.h"
#include "support/shell.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(backend_units, .init = sandbox_enter);

/* The first is a reduction, and the others are not. All three share private symbols. */
static const char mixed[] =
    "static int calls;\n"
    "static const int weights[] = {3, 5, 7, 11};\n"
    "__attribute__((noinline)) static int note(int k) { return calls += weights[k & 3]; }\n"
    "int total(const int *a, long n) {\n"
    "    int s = 0;\n"
    "    for (long i = 0; i < n; i++) s += a[i];\n"
    "    return s + note(n);\n"
    "}\n"
    "int spread(int *a, long n) {\n"
    "    for (long i = 0; i < n; i++) a[i] = a[i] / 7 + weights[n & 3];\n"
    "    return note(1) + total(a, 2);\n"
    "}\n"
    "int rotate(double *o, const double *a, long n) {\n"
    "    for (long i = 0; i < 2 * n; i += 2) {\n"
    "        double x = a[i], y = a[i + 1], c = o[i], s = o[i + 1];\n"
    "        o[i] = x * c - y * s, o[i + 1] = x * s + y * c;\n"
    "    }\n"
    "    return note(2);\n"
    "}\n";

static void expect_same_as_cc(void)
{
    shell_output("foldjit build k.c -o k.o && cc main.c k.o -o ours && "
                 "cc -ffp-contract=off main.c k.c -o theirs");
    cr_expect_str_eq(shell_output("./ours"), shell_output("./theirs"));
}

Test(backend_units, share_private_symbols_and_keep_them_private)
{
    text_write("k.c", mixed);
    text_write("main.c",
               "#include <stdio.h>\n"
               "int total(const int *, long), spread(int *, long);\n"
               "int rotate(double *, const double *, long);\n"
               "int main(void) {\n"
               "    int a[99];\n"
               "    double o[40], z[40];\n"
               "    for (int i = 0; i < 99; i++) a[i] = i * i - 500;\n"
               "    for (int i = 0; i < 40; i++) o[i] = 1.0 / (i + 3), z[i] = 1.0 / (i + 7);\n"
               "    printf(\"%d \", spread(a, 99));\n"
               "    printf(\"%d \", rotate(o, z, 20));\n"
               "    printf(\"%d\", total(a, 99));\n"
               "    for (int i = 0; i < 40; i++) printf(\" %a\", o[i]);\n"
               "}\n");
    expect_same_as_cc();
    cr_expect_str_eq(
        shell_output("readelf -sW k.o | awk '/GLOBAL DEFAULT/ && !/UND/ {print $NF}' | sort"),
        "rotate\nspread\ntotal\n");
}

Test(backend_units, an_ordered_sum_keeps_its_terms)
{
    text_write("k.c",
               "double f(const double *p, unsigned long n) {\n"
               "    double t = 0;\n"
               "    for (unsigned long i = 0; i < n; i++) t += p[2 * i + 1], t += p[2 * i];\n"
               "    return t;\n"
               "}\n");
    text_write("main.c", "#include <stdio.h>\n"
                         "double f(const double *, unsigned long);\n"
                         "int main(void) {\n"
                         "    double p[40];\n"
                         "    for (int i = 0; i < 40; i++) p[i] = 1.0 / (i + 3);\n"
                         "    for (int n = 0; n <= 20; n++) printf(\" %a\", f(p, n));\n"
                         "}\n");
    expect_same_as_cc();
}

Test(backend_units, a_function_of_thousands_of_branches_is_right)
{
    text_write("k.c",
               "#define A(i) if (a[(i) & 63] > (i)) a[(i) & 63] -= (i);\n"
               "#define B(i) A(i) A(i + 1) A(i + 2) A(i + 3) A(i + 4) A(i + 5) A(i + 6) A(i + 7)\n"
               "#define C(i) B(i) B(i + 8) B(i + 16) B(i + 24) B(i + 32) B(i + 40) B(i + 48)\n"
               "#define D(i) C(i) C(i + 56) C(i + 112) C(i + 168) C(i + 224) C(i + 280)\n"
               "void f(int *a) { D(0) D(336) D(672) D(1008) D(1344) D(1680) }\n");
    text_write("main.c", "#include <stdio.h>\n"
                         "void f(int *);\n"
                         "int main(void) {\n"
                         "    int a[64];\n"
                         "    for (int i = 0; i < 64; i++) a[i] = i * i * 9;\n"
                         "    f(a);\n"
                         "    for (int i = 0; i < 64; i++) printf(\" %d\", a[i]);\n"
                         "}\n");
    expect_same_as_cc();
}

Test(backend_units, overflow_tests_agree_at_the_edges)
{
    text_write(
        "k.c",
        "#define OP(op, T) { T r; k = k * 31 + __builtin_##op##_overflow((T)a, (T)b, &r); \\\n"
        "    if (!__builtin_##op##_overflow((T)b, (T)a, &r)) k ^= r; }\n"
        "#define ALL(T) OP(add, T) OP(sub, T) OP(mul, T)\n"
        "unsigned long f(unsigned long a, unsigned long b) {\n"
        "    unsigned long k = 0;\n"
        "    ALL(int) ALL(unsigned) ALL(long) ALL(unsigned long) ALL(short)\n"
        "    return k;\n"
        "}\n");
    text_write(
        "main.c",
        "#include <stdio.h>\n"
        "unsigned long f(unsigned long, unsigned long);\n"
        "unsigned long edge(int i) {\n"
        "    unsigned long power = 1UL << (int[]){0, 15, 16, 31, 32, 63}[i / 6];\n"
        "    return (i & 1 ? -power : power) + i / 2 % 3 - 1;\n"
        "}\n"
        "int main(void) {\n"
        "    for (int i = 0; i < 36 * 36; i++) printf(\" %lx\", f(edge(i / 36), edge(i % 36)));\n"
        "}\n");
    expect_same_as_cc();
}

/* libgccjit 12 can compile its own average of four numbers only the first time that it runs. */
Test(backend_units, do_not_depend_on_what_was_compiled_before)
{
    static const char source[] =
        "typedef unsigned short u16;\n"
        "u16 a[44], b[44], o[88];\n"
        "float ratio(float *x, int n) { while (n--) x[n] = x[n + 1] / x[n]; return *x; }\n"
        "__attribute__((noinline)) void weave(long n) {\n"
        "    for (long i = 0; i < n; i++) o[2 * i] = (a[i] + b[i] + 1) >> 1, o[2 * i + 1] = a[i];\n"
        "}\n"
        "int check(void) { a[43] = 65535, b[43] = 2; weave(44); return o[86]; }\n";
    fj_engine *engine = fj_engine_new(&(fj_config){.no_cache = true});
    fj_module_free(jit_compile(engine, "int first(void) { return 0; }", ""));
    fj_module *module = jit_compile(engine, source, "--width=128");
    cr_expect_eq(jit_call(module, "check"), 32769);
    fj_module_free(module);
    fj_engine_free(engine);
}

Test(backend_units, a_large_module_is_the_same_on_any_number_of_processors)
{
    text_write("k.c",
               "static int calls;\n"
               "#define F(k) long f##k(const int *a, long n) { long s = calls++; \\\n"
               "    for (long i = 0; i < n; i++) s += a[i] ^ k; return s; }\n"
               "#define G(k) F(k##0) F(k##1) F(k##2) F(k##3) F(k##4) F(k##5) F(k##6) F(k##7)\n"
               "G(1) G(2) G(3) G(4) G(5)\n");
    text_write("main.c",
               "#include <stdio.h>\n"
               "long f10(const int *, long), f33(const int *, long), f57(const int *, long);\n"
               "int main(void) {\n"
               "    int a[99];\n"
               "    for (int i = 0; i < 99; i++) a[i] = i * i - 500;\n"
               "    printf(\"%ld \", f10(a, 99));\n"
               "    printf(\"%ld \", f33(a, 7));\n"
               "    printf(\"%ld\", f57(a, 70));\n"
               "}\n");
    expect_same_as_cc();
    shell_output("foldjit build k.c -o k.s && test $(grep -c GNU-stack k.s) -gt 1 && "
                 "one=$(taskset -cp $$ | grep -oE '[0-9]+$') && "
                 "taskset -c $one foldjit build k.c -o - | cmp - k.s");
}

#ifdef __x86_64__

static const char *assembly_of(const char *function, const char *options)
{
    text_write("k.c", mixed);
    return shell_output("foldjit build %s k.c -o k.s && sed -n '/^%s:/,/\\.size/p' k.s", options,
                        function);
}

Test(backend_units, gcc_vectorises_what_is_left_unless_asked_not_to)
{
    cr_expect(strstr(assembly_of("spread", "--target=x86-64-v3"), "%ymm"));
    cr_expect_null(strstr(assembly_of("spread", "--target=x86-64-v3 --width=128"), "%ymm"));
    cr_expect_null(strstr(assembly_of("spread", "--target=x86-64-v3 --scalar"), "mm"));
}

/* GCC's instructions are those outside the markers that it puts around asm statements. */
static bool gcc_uses(const char *instruction, const char *source)
{
    text_write("k.c", source);
    return strstr(
        shell_output("foldjit build --target=x86-64-v3 k.c -o - | sed '/#APP/,/#NO_APP/d'"),
        instruction);
}

#define WEAVE(value) "for (long i = 0; i < n; i++) o[2 * i] = " value ", o[2 * i + 1] = a[i];"
#define FUNCTION(body)                                                                             \
    "#include <math.h>\nfloat f(float *restrict o, const float *a, long n) {" body "}"

Test(backend_units, gcc_vectorises_float_loops_that_carry_nothing)
{
    cr_expect(gcc_uses("vdivps", FUNCTION(WEAVE("1 / a[i]") "return 0;")));
    cr_expect(gcc_uses("vdivps", FUNCTION(WEAVE("1 / fmaf(a[i], a[i], 1)") "return 0;")));
}

Test(backend_units, gcc_vectorises_what_is_left_beside_a_reduction)
{
    cr_expect(gcc_uses("vpavgw", "int f(unsigned short *restrict o, unsigned short *a, long n) {"
                                 "    int s = 0;"
                                 "    for (long i = 0; i < n; i++) s += a[i];"
                                 "    for (long i = 0; i < n; i++) o[3 * i] = (a[i] + a[i + 1] + "
                                 "1) >> 1, o[3 * i + 1] = s, o[3 * i + 2] = 0;"
                                 "    return s; }"));
}

Test(backend_units, gcc_fuses_nothing_beside_a_call_of_fma)
{
    cr_expect_not(
        gcc_uses("addsub", FUNCTION("for (long i = 0; i < 2 * n; i += 2) {"
                                    "    float x = a[i], y = a[i + 1], c = o[i], s = o[i + 1];"
                                    "    o[i] = x * c - y * s, o[i + 1] = x * s + y * c;"
                                    "} return fmaf(*o, *a, 1);")));
}

Test(backend_units, overflow_is_read_from_the_flags)
{
    text_write("k.c", "int f(long a, long b) { return __builtin_add_overflow(a, b, &a); }\n");
    cr_expect(strstr(shell_output("foldjit build k.c -o k.s && cat k.s"), "\tseto\t"));
}

Test(backend_units, gcc_fuses_no_alternating_sums)
{
    const char *assembly = assembly_of("rotate", "--target=x86-64-v4");
    cr_expect(strstr(assembly, "vmulpd"), "%s", assembly);
    cr_expect_null(strstr(assembly, "vfm"), "%s", assembly);
}

#endif
