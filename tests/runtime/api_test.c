#include "runtime/fixtures.h"

#include <stdint.h>
#include <unistd.h>

TestSuite(api, .init = sandbox_enter);

static const char counter[] = "int count; int next(void) { return ++count; }";

Test(api, calls_compiled_code_with_options_applied)
{
    fj_module *module = jit_compile(NULL,
                                    "long sum(const int *a) { long s = 0;"
                                    "  for (int i = 0; i < N; i++) s += a[i]; return s; }",
                                    "-DN=3");
    long (*sum)(const int *) = (long (*)(const int *))jit_function(module, "sum");
    cr_assert(sum((int[]){1, 20, 300, 4000}) == 321);
    fj_module_free(module);
}

Test(api, finds_only_the_exported_functions_of_the_module)
{
    fj_module *module = jit_compile(NULL,
                                    "#include <math.h>\n"
                                    "int variable;\n"
                                    "static double hidden(double x) { return sin(x); }\n"
                                    "double shown(double x) { return hidden(x); }\n",
                                    "");
    cr_assert(fj_module_function(module, "shown"));
    const char *absent[] = {"hidden", "variable", "sin", "malloc", "", NULL};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        cr_assert(!fj_module_function(module, absent[i]), "%s", absent[i]);
}

Test(api, binds_a_module_to_its_own_names_before_the_hosts)
{
    fj_module *module = jit_compile(NULL,
                                    "int opterr = 40;\n"
                                    "__attribute__((noinline)) int getpid(void) { return 2; }\n"
                                    "int f(void) { return opterr + getpid(); }\n",
                                    "");
    cr_assert(jit_call(module, "f") == 42);
}

Test(api, gives_each_module_its_own_variables)
{
    fj_engine *engine = fj_engine_new(NULL);
    fj_module *first = jit_compile(engine, counter, "");
    fj_module *second = jit_compile(engine, counter, "");
    cr_assert(jit_call(first, "next") == 1);
    cr_assert(jit_call(first, "next") == 2);
    cr_assert(jit_call(second, "next") == 1);
    fj_module_free(first);
    cr_assert(jit_call(jit_compile(engine, counter, ""), "next") == 1);
    fj_engine_free(engine);
    cr_assert(jit_call(second, "next") == 2, "a module outlives its engine");
}

Test(api, explains_as_the_command_does)
{
    const char *source = "int f(const int *a) { return a[0] + a[1] + a[2] + a[3] + a[4]; }";
    text_write("k.c", source);
    fj_module *module = jit_compile(NULL, source, "--name=k.c");
    cr_assert_str_eq(fj_module_explain(module), shell_output("foldjit explain k.c"));
    cr_assert_str_eq(fj_module_explain_json(module), shell_output("foldjit explain k.c --json"));
}

Test(api, locates_an_error_and_goes_on_working)
{
    fj_engine *engine = fj_engine_new(NULL);
    const char *message = jit_failure(engine, "int f(void)\n{ return y; }\n", "--name=k.c");
    ASSERT_CONTAINS(message, "k.c:2:10: error: ");
    ASSERT_CONTAINS(message, "{ return y; }\n         ^\n");
    cr_assert(!fj_compile(engine, "(", NULL, NULL));
    cr_assert(round_trip(engine, 1));
    fj_engine_free(engine);
}

Test(api, refuses_bad_options_without_starting_the_compiler)
{
    fj_engine *engine = fj_engine_new(NULL);
    ASSERT_CONTAINS(jit_failure(engine, counter, "--quick"), "unknown option '--quick'");
    ASSERT_CONTAINS(jit_failure(engine, counter, "--fp=quick"), "--fp takes");
    cr_assert(!has_children());
    fj_engine_free(engine);
}

Test(api, accepts_null_everywhere)
{
    fj_engine *engine = fj_engine_new(NULL);
    ASSERT_CONTAINS(jit_failure(engine, NULL, ""), "fj_compile: the source is NULL");
    fj_error *error = NULL;
    cr_assert(!fj_compile(NULL, counter, NULL, &error));
    ASSERT_CONTAINS(fj_error_message(error), "fj_compile: the engine is NULL");
    fj_error_free(error);
    cr_assert(!fj_module_function(NULL, "f") && !*fj_module_explain(NULL));
    cr_assert(!*fj_error_message(NULL));
    fj_error_free(NULL);
    fj_module_free(NULL);
    fj_engine_free(NULL);
    fj_engine_free(engine);
}

Test(api, follows_the_host_to_another_directory)
{
    shell_output("mkdir a b; echo 1 >a/value.h; echo 2 >b/value.h");
    const char *source = "int f(void) { return\n#include <value.h>\n; }";
    fj_engine *engine = fj_engine_new(NULL);
    cr_assert(chdir("a") == 0 && jit_call(jit_compile(engine, source, "-I."), "f") == 1);
    cr_assert(chdir("../b") == 0 && jit_call(jit_compile(engine, source, "-I."), "f") == 2);
    fj_engine_free(engine);
}

Test(api, carries_a_source_larger_than_the_socket_holds)
{
    const char *source = text_format("%*s int f(void) { return 7; }", 4 << 20, "");
    cr_assert(jit_call(jit_compile(NULL, source, ""), "f") == 7);
}
