#include "base/vec.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

static void set_up(void)
{
    sandbox_enter();
    text_write("k.c", "#include <stdint.h>\n"
                      "int32_t sum(const int32_t *a) { return a[0] + a[1] + a[2] + a[3]; }\n");
    text_write("main.c", "#include \"k.h\"\n"
                         "int main(void) { return sum((int32_t[]){1, 2, 3, 4}) != 10; }\n");
}

TestSuite(command, .init = set_up);

static void expect_failure(int status, const char *arguments, const char *message)
{
    const char *files = shell_output("ls -AR . \"$TMPDIR\"");
    ShellResult result = shell_run("foldjit %s", arguments);
    cr_expect(result.status == status, "status %d from '%s'", result.status, arguments);
    ASSERT_CONTAINS(result.err, message);
    cr_expect_str_eq(result.out, "");
    cr_expect_str_eq(shell_output("ls -AR . \"$TMPDIR\""), files, "'%s' left a file", arguments);
}

Test(command, builds_each_kind_of_output_for_a_program_without_foldjit)
{
    const char *outputs[] = {"k.so", "k.o", "k.s"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        shell_output("foldjit build k.c -o %s --header k.h && cc main.c ./%s -o main && ./main",
                     outputs[i], outputs[i]);
    cr_assert_str_eq(shell_output("readelf -d k.so | { grep -c jit || true; }"), "0\n");
}

Test(command, reads_standard_input_and_writes_standard_output)
{
    ASSERT_CONTAINS(shell_output("foldjit build - -o - <k.c"), "sum:");
    ASSERT_CONTAINS(shell_output("foldjit build k.c -o k.o --header -"), "sum(");
    expect_failure(1, "explain - <<<'int f(void) { return y; }'", "<stdin>:1:22: error: ");
}

Test(command, reads_back_the_ir_that_it_prints)
{
    shell_output(
        "foldjit opt k.c --passes=promote >k.ll && foldjit build k.c -o k.o --header k.h &&"
        "foldjit build k.ll -o k.o && cc main.c k.o -o main && ./main");
    cr_assert_str_eq(shell_output("foldjit opt - --language=llvm --passes=none <k.ll"),
                     shell_output("foldjit opt k.ll --passes=none"));
}

Test(command, finds_headers_beside_the_source_and_in_named_folders)
{
    shell_output("mkdir src inc; echo 40 >src/a.h; echo 2 >inc/b.h");
    text_write("src/f.c", "int f(void) { return\n#include \"a.h\"\n+\n#include <b.h>\n+ C; }");
    ASSERT_CONTAINS(shell_output("foldjit opt src/f.c -I inc -DC=100"), "ret i32 142");
}

Test(command, finds_its_compiler_in_the_build_tree)
{
    skip_if_emulated();
    shell_output("env -i " BUILD_ROOT "/foldjit build k.c -o k.so");
}

Test(command, gives_help_for_any_command)
{
    static const char *const ways[] = {"help build", "doctor --help", "build k.c -h"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        ASSERT_CONTAINS(shell_output("foldjit %s", ways[i]), "usage: foldjit build");
}

Test(command, takes_an_option_twice)
{
    text_write("f.c", "int f(int *a, int n) { int s = 0; while (n-- > 0) s += *a++; return s; }");
    ASSERT_CONTAINS(shell_output("foldjit opt f.c --mergeable=f --mergeable=f"), "@f_combine(");
}

Test(command, exits_with_2_on_a_mistake_of_usage)
{
    static const char *const cases[][2] = {
        {"", "no command given"},
        {"bulid k.c", "unknown command 'bulid'"},
        {"build -o k.so", "no input file"},
        {"build k.c", "needs an output file"},
        {"build k.c -o", "-o needs a value"},
        {"build k.c -o k.exe", "must end in .so, .o or .s"},
        {"build k.c main.c -o k.so", "more than one input file"},
        {"build k.c -o k.so --json", "unknown option '--json'"},
        {"explain k.c --width=7", "--width takes"},
        {"explain k.c --target=z80", "--target takes"},
        {"explain k.c --time-limit=soon", "--time-limit takes"},
        {"--version now", "takes no arguments"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_failure(2, cases[i][0], cases[i][1]);
}

Test(command, exits_with_1_and_writes_nothing_on_a_fault)
{
    text_write("bad.c", "int f(void)\n{\n    return 1 +;\n}\n");
    text_write("k.bc", "BC\xc0\xde");
    shell_output("mkdir folder.so");
    static const char *const cases[][2] = {
        {"build bad.c -o k.so --header k.h", "bad.c:3:15: error: "},
        {"build k.bc -o k.so", "'k.bc' is LLVM bitcode"},
        {"build absent.c -o k.so", "cannot read 'absent.c': No such file"},
        {"build . -o k.so", "cannot read '.': Is a directory"},
        {"build k.c -o absent/k.so --header k.h", "cannot write 'absent/k.so': No such file"},
        {"build k.c -o k.so --header absent/k.h", "cannot write 'absent/k.h'"},
        {"build k.c -o folder.so", "cannot write 'folder.so': Is a directory"},
        {"build k.c -o k.so --header /dev/full", "No space left"},
        {"build k.c -o k.so --header ./k.c", "would destroy the input"},
        {"build k.c -o k.so --header k.so", "both named"},
        {"explain k.c >/dev/full", "cannot write '<stdout>'"},
        {"opt k.c --passes=simplify,polish", "unknown pass 'polish'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_failure(1, cases[i][0], cases[i][1]);
}

Test(command, keeps_the_old_output_after_a_failure)
{
    text_write("k.so", "old");
    expect_failure(1, "build - -o k.so <<<'int ('", "error");
    cr_assert_str_eq(text_read("k.so"), "old");
}

Test(command, writes_through_a_link_and_keeps_it)
{
    shell_output("mkdir out && echo old >out/k.s && ln -s out/k.s k.s && ln -s out/k.h k.h &&"
                 "foldjit build k.c -o k.s --header k.h && test -L k.s && test -L k.h");
    ASSERT_CONTAINS(text_read("out/k.s"), "sum:");
    ASSERT_CONTAINS(text_read("out/k.h"), "sum(");
}

static void expect_diagnosis(const char *script, const char *stage, const char *remedy)
{
    text_write("broken", text_format("#!/bin/sh\n%s\n", script));
    ShellResult result =
        shell_run("chmod +x broken; REAL=$FOLDJIT_CC FOLDJIT_CC=broken foldjit doctor");
    cr_expect(result.status == 1);
    ASSERT_CONTAINS(result.out, stage);
    ASSERT_CONTAINS(result.out, remedy);
}

Test(command, doctor_names_what_is_missing)
{
    expect_diagnosis("echo libgccjit.so.0: cannot open shared object file; exit 127",
                     "compiler   FAILED", "install the package libgccjit0");
    expect_diagnosis("PATH=/nowhere exec \"$REAL\" \"$@\"", "assembler  FAILED",
                     "install the package binutils");
    ASSERT_CONTAINS(shell_run("FOLDJIT_CC=absent foldjit doctor").out, "set FOLDJIT_CC");
    ASSERT_CONTAINS(shell_run("TMPDIR=/nowhere foldjit doctor").out, "set TMPDIR");
}

Test(command, doctor_warns_of_a_cache_that_is_not_used)
{
    ASSERT_CONTAINS(shell_output("mkdir -m 777 open; FOLDJIT_CACHE_DIR=open foldjit doctor"),
                    "other users can write to it");
}

Test(command, has_every_option_in_its_manuals)
{
    cr_assert_str_eq(shell_output("cd '" SOURCE_ROOT "/docs';"
                                  "for option in $(foldjit --help | grep -oE -- '--[a-z-]+'); do"
                                  "  grep -q -- $option command.md || echo $option;"
                                  "  grep -qF -- ${option//-/\\\\-} foldjit.1 || echo $option;"
                                  "done"),
                     "");
}
