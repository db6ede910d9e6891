/* Bound parameters and the host's symbols. */
#include "runtime/fixtures.h"

#include <stdint.h>

TestSuite(bind, .init = sandbox_enter);
TestSuite(symbols, .init = sandbox_enter);

Test(bind, ignores_the_value_passed_in_every_exported_function_with_that_parameter)
{
    fj_module *module =
        jit_compile(NULL,
                    "int sum(int other, const int *a);\n"
                    "int sum(int n, const int *a) { int s = 0; while (n--) s += a[n]; return s; }\n"
                    "long twice(long k, long n) { return k + 2 * n; }\n",
                    "--bind=n=9 --bind=n=3");
    int (*sum)(int, const int *) = (int (*)(int, const int *))jit_function(module, "sum");
    cr_assert_eq(sum(1000, (int[]){1, 20, 300}), 321);
    cr_assert_eq(((long (*)(long, long))jit_function(module, "twice"))(10, 0), 16);
}

Test(bind, leaves_the_sources_own_calls_their_values)
{
    static const char *const cases[][2] = {
        {"static int g(int x) { return x * x; }", "g(x + 1)"},
        {"int g(int x) { return x * x; }", "g(x + 1)"},
        {"__attribute__((noinline)) int g(int x) { return x * x; }", "g(x + 1)"},
        {"int g(int x) { return x * x; } int (*volatile p)(int) = g;", "p(x + 1)"},
        {"int g(int x) { static int n; return n += x; }", "(g(7), g(9))"},
        {"", "x ? 2 * f(x - 1) : 2"},
        {"int f(int); static int g(int x) { return x ? f(x - 1) : 2; }", "x ? 2 * g(x) : 2"},
    };
    fj_engine *engine = fj_engine_new(NULL);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fj_module *module = jit_compile(
            engine, text_format("%s int f(int x) { return %s; }", cases[i][0], cases[i][1]),
            "--bind=x=3");
        cr_expect(((int (*)(int))jit_function(module, "f"))(0) == 16, "case %zu", i);
    }
    ASSERT_CONTAINS(jit_failure(engine,
                                "static int g(int x) { return x; } int f(void) { return g(1); }",
                                "--bind=x=3"),
                    "no exported function has a parameter 'x'");
    fj_engine_free(engine);
}

static const char *equals(const char *type, const char *constant)
{
    return text_format("int same(%s x) { return x == %s; }", type, constant);
}

Test(bind, takes_each_kind_of_number)
{
    static const char *const cases[][3] = {
        {"signed char", "-128", "-128"}, {"unsigned short", "0xffff", "65535"},
        {"_Bool", "true", "1"},          {"unsigned long", "18446744073709551615", "-1ul"},
        {"__int128", "-5", "-5"},        {"float", "0.1", "0.1f"},
        {"double", "-inf", "-1.0 / 0"},
    };
    fj_engine *engine = fj_engine_new(NULL);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fj_module *module = jit_compile(engine, equals(cases[i][0], cases[i][2]),
                                        text_format("--bind=x=%s", cases[i][1]));
        /* The argument is ignored, and comes in a register, so none need be passed. */
        cr_expect(jit_call(module, "same") == 1, "%s", cases[i][0]);
    }
    fj_engine_free(engine);
}

Test(bind, refuses_what_cannot_be_meant)
{
    static const char *const cases[][3] = {
        {"int", "y=1", "no exported function has a parameter 'y'"},
        {"int", "x", "--bind takes PARAM=VALUE"},
        {"int", "x=", "--bind takes PARAM=VALUE"},
        {"int *", "x=1", "<source>:1:5: error: --bind: parameter 'x' of 'same' is not a number"},
        {"int", "x=1.5", "cannot hold '1.5'"},
        {"int", "x=--1", "cannot hold"},
        {"int", "x=4294967296", "cannot hold"},
        {"long", "x=18446744073709551616", "cannot hold"},
        {"signed char", "x=128", "cannot hold"},
        {"unsigned char", "x=-1", "cannot hold"},
        {"_Bool", "x=2", "cannot hold"},
        {"float", "x=1e39", "cannot hold"},
        {"double", "x=one", "cannot hold"},
    };
    fj_engine *engine = fj_engine_new(NULL);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ASSERT_CONTAINS(
            jit_failure(engine, equals(cases[i][0], "0"), text_format("--bind=%s", cases[i][1])),
            cases[i][2]);
    fj_engine_free(engine);
}

Test(bind, works_on_llvm_ir)
{
    const char *source = "define i32 @f(i32 %n) {\n  %r = add i32 %n, 1\n  ret i32 %r\n}\n";
    fj_module *module = jit_compile(NULL, source, "--language=llvm --bind=n=41");
    cr_assert_eq(((int (*)(int))jit_function(module, "f"))(0), 42);
}

static int add_one(int x)
{
    return x + 1;
}

static int add_two(int x)
{
    return x + 2;
}

static const char user[] = "int step(int);\n"
                           "extern int total[2];\n"
                           "int (*table[])(int) = {step};\n"
                           "int *second = &total[1];\n"
                           "int f(void) { total[0] = step(10); return table[0](*second); }\n";

static fj_engine *engine_with(int (*step)(int), const int *total)
{
    fj_engine *engine = fj_engine_new(&(fj_config){.cache_dir = "cache"});
    cr_assert(fj_engine_define_function(engine, "step", (fj_function)step, NULL));
    cr_assert(fj_engine_define_variable(engine, "total", total, NULL));
    return engine;
}

Test(symbols, are_reached_from_code_and_from_data)
{
    int total[] = {0, 100};
    cr_assert_eq(jit_call(jit_compile(engine_with(add_one, total), user, ""), "f"), 101);
    cr_assert_eq(total[0], 11);
}

Test(symbols, are_those_of_the_engine_at_the_time_even_from_the_cache)
{
    int first[] = {0, 100}, second[] = {0, 200};
    fj_module *old = jit_compile(engine_with(add_one, first), user, "");
    fj_engine *engine = engine_with(add_two, second);
    fj_module *module = jit_compile(engine, user, "");
    cr_assert(fj_module_origin(module) == FJ_FROM_DISK && jit_call(module, "f") == 202);
    cr_assert(fj_engine_define_function(engine, "step", (fj_function)add_one, NULL));
    cr_assert_eq(jit_call(jit_compile(engine, user, ""), "f"), 201);
    cr_assert(jit_call(module, "f") == 202 && jit_call(old, "f") == 101);
    ASSERT_CONTAINS(jit_failure(fj_engine_new(&(fj_config){.cache_dir = "cache"}), user, ""),
                    "is not defined");
}

Test(symbols, come_before_the_c_library_and_after_the_kernels_own)
{
    fj_engine *engine = fj_engine_new(NULL);
    cr_assert(fj_engine_define_function(engine, "getpgid", (fj_function)add_one, NULL));
    const char *declares = "int getpgid(int); int f(void) { return getpgid(-9); }";
    const char *defines = "int getpgid(int x) { return x; } int f(void) { return getpgid(-9); }";
    cr_assert_eq(jit_call(jit_compile(engine, declares, ""), "f"), -8);
    cr_assert_eq(jit_call(jit_compile(engine, defines, ""), "f"), -9);
}

Test(symbols, must_be_registered)
{
    ASSERT_CONTAINS(jit_failure(NULL, "int step(int);\nint f(void) { return step(1); }", ""),
                    "<source>:2:");
}

Test(symbols, need_a_name_and_an_address)
{
    fj_engine *engine = fj_engine_new(NULL);
    fj_error *error = NULL;
    cr_assert(!fj_engine_define_variable(engine, "a b", engine, &error));
    ASSERT_CONTAINS(fj_error_message(error), "fj_engine_define_variable: the name must be");
    cr_assert(!fj_engine_define_function(engine, "f", NULL, &error));
    ASSERT_CONTAINS(fj_error_message(error), "fj_engine_define_function: the address is NULL");
    cr_assert(!fj_engine_define_variable(engine, NULL, engine, NULL));
    cr_assert(!fj_engine_define_variable(NULL, "v", engine, NULL));
}
