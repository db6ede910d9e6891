/* Far past each limit in docs/limits.md, the command must say which, without using much time or
 * memory first. */
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { CAP_MIB = 1024, CAP_CPU_SECONDS = 30 };

TestSuite(limits, .init = sandbox_enter);

/* An emulator and ASan both reserve more addresses than the cap allows. */
static const char *caps(void)
{
    if (getenv("FOLDJIT_TEST_EMULATED") || getenv("FOLDJIT_TEST_SANITIZED"))
        return ":";
    return text_format("ulimit -v %d -t %d", CAP_MIB << 10, CAP_CPU_SECONDS);
}

/* `script` prints the source. In it, `repeat N TEXT` prints a line N times. */
static void write_source(const char *file, const char *script)
{
    shell_output("repeat() { head -n \"$1\" < <(yes -- \"$2\"); }; { %s; } >%s", script, file);
}

static void expect_refusal(const char *file, const char *script, const char *message)
{
    write_source(file, script);
    ShellResult result = shell_run("%s; foldjit build %s -o k.o", caps(), file);
    cr_assert_eq(result.status, 1);
    ASSERT_CONTAINS(result.err, message);
}

Test(limits, of_files)
{
    expect_refusal("k.c", "truncate -s 4G huge.h; echo '#include \"huge.h\"'",
                   "'huge.h' is too large: the limit for a source and its headers is 64 MiB");
    expect_refusal("k.c", "truncate -s 65M k.c", "'k.c' is too large");
    expect_refusal("k.c", "repeat 2 '#include \"k.c\"'",
                   "k.c:1:10: error: #include is nested too deeply: the limit is 200");
    expect_refusal("k.c", "touch empty.h; repeat 70000 '#include \"empty.h\"'",
                   "too many files are included: the limit is 65536");
}

Test(limits, of_macros)
{
    expect_refusal("k.c", "echo '#define D(x) x x'; repeat 40 'D('; echo a; repeat 40 ')'",
                   "the limit is 4194304 tokens");
    expect_refusal("k.c",
                   "echo '#define J(a, b) a##b'; echo '#define D(x) J(x, x)';"
                   "repeat 40 'D('; echo a; repeat 40 ')'",
                   "the limit is 33554432 steps");
    expect_refusal("k.c", "echo '#define I(x) x'; repeat 1100 'I('; echo a; repeat 1100 ')'",
                   "macro calls are nested too deeply: the limit is 1024");
}

Test(limits, of_nesting)
{
    expect_refusal("k.c", "printf '#if '; repeat 100000 '(\\'; echo",
                   "the expression is nested too deeply: the limit is 1024");
    expect_refusal("k.c", "echo 'int x ='; repeat 100000 '('", "the limit is 1024 levels");
    expect_refusal("k.c", "echo 'void f(void)'; repeat 100000 '{'", "the limit is 1024 levels");
    expect_refusal("k.ll", "echo '@x = global'; repeat 100000 '[1 x'; repeat 100000 ']'",
                   "the limit is 256");
}

Test(limits, of_objects)
{
    expect_refusal("k.c", "echo 'char a[1L << 48];'", "the array is too large");
    expect_refusal("k.c", "echo 'char a[1L << 40];'", "an object must be under 2 GiB");
    expect_refusal("k.c", "echo 'char a[1L << 40] = {1};'",
                   "k.c:1:6: error: too much initialised data: the limit is 256 MiB");
    expect_refusal("k.c", "echo 'int f(int i) { char a[1L << 40] = {1}; return a[i]; }'",
                   "an object must be under 2 GiB");
    expect_refusal("k.ll",
                   "echo '@x = global {i8, [2000000000 x i8]} {i8 1, [2000000000 x i8] undef}'",
                   "too much initialised data: the limit is 256 MiB");
}

Test(limits, allow_a_large_array_that_is_mostly_zeros)
{
    text_write("k.c", "char a[1 << 24] = {1, [100] = 2};\n"
                      "int main(void) { return a[0] + a[50] + a[100] + a[sizeof a - 1] - 3; }");
    shell_output("(%s; foldjit build k.c -o k.s) && cc k.s -o k && ./k", caps());
}

Test(limits, allow_many_loops_in_a_function)
{
    write_source("k.c", "echo 'void f(int *a, int *out, int n) { int s;';"
                        "repeat 250 's = 0; for (int i = 0; i < n; i++) s += a[i]; *out++ = s;';"
                        "echo '}'");
    cr_assert_str_eq(shell_output("%s; foldjit explain k.c | grep -c ': vectorised'", caps()),
                     "250\n");
}

Test(limits, of_unrolling_leave_a_loop_as_it_is)
{
    text_write("k.c", "#define LOOP(i) for (int i = 0; i < 1000; i++)\n"
                      "int f(int *a) { int s = 0; LOOP(i) LOOP(j) LOOP(k) s ^= s + a[i ^ j ^ k];"
                      "return s; }");
    ASSERT_CONTAINS(shell_output("%s; foldjit opt k.c", caps()), " phi ");
}
