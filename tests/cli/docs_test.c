/* The examples in the manual, taken from its pages and run. */
#include "base/vec.h"
#include "support/jit.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

TestSuite(docs, .init = sandbox_enter);

#define DOT                                                                                        \
    "float dot(const float *a, const float *b, int n)"                                             \
    "{ float s = 0; for (int i = 0; i < n; i++) s += a[i] * b[i]; return s; }"

/* An example is a fragment. It goes between `before` and `after`, where `right` is to be set. */
static const struct {
    const char *page;
    int number; /* among the page's blocks of C */
    const char *before, *after;
} fragments[] = {
    {"README.md", 1, "",
     "float x[96] = {3, [95] = 4}; right = dot(x, x, 0) == 25;"
     "fj_module_free(module); fj_engine_free(engine);"},
    {"docs/api.md", 1, "", "right = !error;"},
    {"docs/api.md", 2, "fj_engine *engine = fj_engine_new(NULL); fj_error *error = NULL;",
     "right = ((int (*)(int))fj_module_function(module, \"is_heavy\"))(5);"
     "fj_module_free(module); fj_engine_free(engine);"},
    {"docs/builder.md", 1, "fj_engine *engine = fj_engine_new(NULL); fj_error *error = NULL;",
     "typedef int64_t Sum(const int64_t *, const bool *, int64_t);"
     "Sum *code = (Sum *)fj_module_function(module, \"sum_valid\");"
     "right = code((int64_t[]){1, 20, 300}, (bool[]){1, 0, 1}, 3) == 301;"
     "fj_module_free(module); fj_engine_free(engine);"},
};

static const char *block(const char *page, const char *language, int number)
{
    const char *text = shell_output(
        "awk '/^```/ { on = $0 == \"```%s\" && ++seen == %d; next } on' '" SOURCE_ROOT "/%s'",
        language, number, page);
    cr_assert(*text, "%s has no block %d of %s", page, number, language);
    return text;
}

Test(docs, have_c_that_uses_the_library)
{
    const char *output = "";
    for (size_t i = 0; i < COUNT_OF(fragments); i++) {
        text_write("app.c", text_format("#include <foldjit_builder.h>\n"
                                        "#include <stdio.h>\n"
                                        "#include <stdlib.h>\n"
                                        "double weight(int k) { return k; }\n"
                                        "double threshold = 4.5;\n"
                                        "int main(void) { bool right; %s\n%s%s return !right; }\n",
                                        fragments[i].before,
                                        block(fragments[i].page, "c", fragments[i].number),
                                        fragments[i].after));
        output =
            text_format("%s%s", output,
                        shell_output("cc -std=c11 -Wall -Wextra -Wpedantic -Werror app.c "
                                     "-I'" SOURCE_ROOT "/include' -L'" BUILD_ROOT "/.libs' "
                                     "-Wl,-rpath,'" BUILD_ROOT "/.libs' -lfoldjit && ./a.out"));
    }
    cr_assert_str_eq(output, "10\n");
}

Test(docs, have_a_kernel_with_threads)
{
    enum { LENGTH = 1 << 20 };
    static float ones[LENGTH];
    for (size_t i = 0; i < LENGTH; i++)
        ones[i] = 1;
    fj_module *module = jit_compile(NULL, block("docs/parallel.md", "c", 1), "");
    cr_assert(((float (*)(const float *, long))jit_function(module, "sum"))(ones, LENGTH) ==
              LENGTH);
    fj_module_free(module);
}

Test(docs, follow_a_kernel_through_the_passes)
{
    text_write("total.c", block("docs/internals/architecture.md", "c", 1));
    ASSERT_CONTAINS(shell_output("foldjit explain total.c"), "transformed: scalar-promotion");
    ASSERT_CONTAINS(shell_output("foldjit opt total.c --stop-after=plan-loops"),
                    "; plan for the loop at 3:5 in @total");
}

Test(docs, have_a_scan_and_a_compaction)
{
    fj_module *module = jit_compile(
        NULL, text_format("%s%s", block("docs/scans.md", "c", 1), block("docs/scans.md", "c", 2)),
        "");
    typedef int Window(const signed char *, int, int);
    typedef long Select(const int *, int, unsigned *, long);
    unsigned rows[3];
    cr_assert(
        ((Window *)jit_function(module, "best_window"))((signed char[]){1, 2, 9, 8, 3}, 3, 2) == 2);
    cr_assert(((Select *)jit_function(module, "select_below"))((int[]){5, 1, 7}, 4, rows, 3) == 1);
    cr_assert(rows[0] == 1);
    fj_module_free(module);
}

Test(docs, have_no_c_that_is_not_run)
{
    /* The four more are the kernels above. */
    cr_assert_str_eq(shell_output("cd '" SOURCE_ROOT
                                  "'; cat README.md docs/*.md docs/*/*.md | grep -c '^```c$'"),
                     text_format("%zu\n", COUNT_OF(fragments) + 4));
}

/* Every line of a block of shell that runs foldjit, or links what it made. Those that need it
 * installed are run in install_test.c. */
Test(docs, have_commands_that_work)
{
    text_write("dot.c", DOT);
    text_write("app.c", "#include \"kernels.h\"\nint main(void) { return (int)dot(0, 0, 0); }");
    const char *commands = shell_output(
        "cd '" SOURCE_ROOT "'; sed -sn '/^```sh$/,/^```$/p' README.md docs/*.md docs/*/*.md |"
        "grep -E '^((build/)?foldjit|cc) ' | grep -v pkg-config |"
        "sed \"s/=x86-64-v3/=native/\"");
    ASSERT_CONTAINS(commands, "foldjit build");
    shell_output("ln -s '" BUILD_ROOT "' build; ln -s '" SOURCE_ROOT "/bench' bench; set -e\n"
                 "cp dot.c kernel.c; cp dot.c kernels.c; foldjit opt dot.c --passes=none >k.ll\n%s",
                 commands);
}
