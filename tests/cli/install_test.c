/* An installed tree, used from outside the build tree and from another place than it was made for.
 */
#include "support/python.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

/* `make check` installs there first. */
static void set_up(void)
{
    sandbox_enter();
    shell_output("cp -a '" BUILD_ROOT "/tests/installed' moved");
    char *here = get_current_dir_name();
    const char *libdir =
        text_format("%s/%s", here, shell_output("find moved -name libfoldjit.a -printf %%h"));
    setenv("LD_LIBRARY_PATH", libdir, true);
    setenv("PKG_CONFIG_PATH", text_format("%s/pkgconfig", libdir), true);
    setenv("BIN",
           text_format("%s/%s", here, shell_output("find moved -type f -name foldjit -printf %%h")),
           true);
    shell_output("cp -r $(find moved -name examples)/* .");
    unsetenv("FOLDJIT_CC");
    free(here);
}

TestSuite(install, .init = set_up);

#define BUILD(compiler, file)                                                                      \
    compiler " -Wall -Wextra -Wpedantic -Werror " file " $(pkg-config --cflags --libs foldjit) "   \
             "&& "

Test(install, has_a_command_that_finds_its_own_compiler_with_any_path)
{
    skip_if_emulated();
    const char *report = shell_output("PATH=/nowhere \"$BIN/foldjit\" doctor");
    ASSERT_CONTAINS(report, "/work/moved/");
    ASSERT_CONTAINS(report, "loading    ok");
    shell_output("find moved -name foldjit.1 | grep -q man1");
}

Test(install, exports_only_versioned_names_of_its_own_and_links_no_compiler)
{
    cr_assert_str_eq(
        shell_output("nm -Dj --defined-only \"$LD_LIBRARY_PATH/libfoldjit.so\" |"
                     "sed '/^fj_.*@@FOLDJIT_0$/d; /^FOLDJIT_0$/d';"
                     "nm -gj --defined-only \"$LD_LIBRARY_PATH/libfoldjit.a\" | sed '/^fj_/d';"
                     "readelf -d \"$LD_LIBRARY_PATH/libfoldjit.so\" \"$BIN/foldjit\" |"
                     "sed -n /gccjit/p"),
        "");
}

Test(install, links_statically)
{
    ASSERT_CONTAINS(shell_output("cc query.c $(pkg-config --cflags foldjit) "
                                 "\"$LD_LIBRARY_PATH/libfoldjit.a\" -lm -o \"$BIN/query\" &&"
                                 "env -u LD_LIBRARY_PATH \"$BIN/query\""),
                    "max(quantity) = 46");
}

Test(install, runs_the_nearest_neighbour_example)
{
    const char *output = shell_output(BUILD("cc -std=c11", "nearest.c") "./a.out 23 && ./a.out");
    ASSERT_CONTAINS(output, "nearest in 23 dimensions: point 617");
    ASSERT_CONTAINS(output, "nearest in 96 dimensions: point 617");
}

Test(install, runs_the_query_example)
{
    ASSERT_CONTAINS(shell_output(BUILD("cc -std=c11", "query.c") "./a.out"), "max(quantity) = 46");
}

Test(install, builds_the_example_of_the_page_on_debugging)
{
    ASSERT_CONTAINS(
        shell_output("grep '^cc ' '" SOURCE_ROOT "/docs/debugging.md' | sh && ./crash show"),
        "sum += x[i];");
}

Test(install, runs_the_cplusplus_example)
{
    if (shell_run("c++ --version").status != 0)
        cr_skip_test("needs g++");
    ASSERT_CONTAINS(
        shell_output(BUILD("c++ -std=c++11 -include foldjit_builder.h", "wrapper.cpp") "./a.out"),
        "the kernel reports 250500");
}

Test(install, runs_the_python_example)
{
    const char *python = python_with("numpy");
    ASSERT_CONTAINS(shell_output("PYTHONPATH=$(find moved -name py.typed -printf %%h)/.. "
                                 "env -u LD_LIBRARY_PATH %s arrays.py",
                                 python),
                    "largest gap: ");
}

static void need_cmake(void)
{
    skip_if_emulated();
    if (shell_run("cmake --version").status != 0)
        cr_skip_test("needs cmake");
    /* Neither the make that runs the tests nor the loader's path may play a part. */
    unsetenv("MAKEFLAGS");
    unsetenv("LD_LIBRARY_PATH");
}

#define CMAKE(folder) "cmake -S " folder " -B out -DCMAKE_PREFIX_PATH=\"$BIN/..\" "

Test(install, builds_the_cmake_example_again_when_a_header_changes)
{
    need_cmake();
    const char *output =
        shell_output(CMAKE("cmake") "&& cmake --build out && out/ahead && out/nearest");
    ASSERT_CONTAINS(output, "56 bright pixels");
    ASSERT_CONTAINS(output, "nearest in 96 dimensions: point 617");
    cr_assert_null(strstr(shell_output("cmake --build out"), "Building"));
    ASSERT_CONTAINS(
        shell_output("sed -i s/200/100/ cmake/threshold.h && cmake --build out && out/ahead"),
        "156 bright pixels");
}

Test(install, passes_a_cmake_targets_settings_to_its_kernels)
{
    need_cmake();
    shell_output("mkdir -p 'a project/own headers' && cd 'a project' &&"
                 "echo '#define BASE 40' >'own headers/base.h' &&"
                 "printf '#include <base.h>\\nint f(void) { return BASE + sizeof TEXT; }' >f.c &&"
                 "echo 'define i32 @g() { ret i32 1 }' >g.ll &&"
                 "printf '#include <f.h>\\n#include <foldjit.h>\\nint g(void);"
                 "int main(void) { return f() + g() != 45 || !*fj_version(); }' >main.c");
    text_write("a project/CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.20)\n"
               "project(p C)\n"
               "find_package(foldjit 99 QUIET)\n"
               "if(foldjit_FOUND)\n  message(FATAL_ERROR \"too old\")\nendif()\n"
               "find_package(foldjit 0.1 REQUIRED)\n"
               "foldjit_add_kernels(k f.c g.ll)\n"
               "target_include_directories(k PRIVATE \"own headers\")\n"
               "target_compile_definitions(k PRIVATE \"TEXT=\\\"a b\\\"\" UNUSED)\n"
               "add_executable(main main.c)\n"
               "target_link_libraries(main k foldjit::static)\n");
    shell_output(CMAKE("'a project'") "-DCMAKE_BUILD_TYPE=Debug && cmake --build out && out/main &&"
                                      "readelf -S out/libk.a | grep debug_line");
}
