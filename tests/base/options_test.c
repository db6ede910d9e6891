#include "base/options.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

typedef struct {
    const char *words[12];
    Options options;
} Parse;

static void parse(Workspace *workspace, void *argument)
{
    Parse *call = argument;
    size_t count = 0;
    while (call->words[count])
        count++;
    call->options = options_parse(&workspace->arena, call->words, count);
}

Test(options, reads_every_option)
{
    Parse call = {.words = {"--fp=reassoc", "--target=x86-64-v3", "--width=256", "--scalar",
                            "--accumulators=4", "--require-vector", "--name=k", "--language=llvm"}};
    workspace_run(workspace_new(), parse, &call);
    Options options = call.options;
    cr_assert(options.fp == FP_MODE_REASSOC && options.language == LANGUAGE_LLVM);
    cr_assert(options.width == 256 && options.accumulators == 4);
    cr_assert(options.scalar && options.require_vector);
    cr_assert_str_eq(options.target, "x86-64-v3");
    cr_assert_str_eq(options.name, "k");
}

Test(options, takes_a_value_joined_or_as_the_next_word)
{
    Parse call = {.words = {"-DA=1", "-D", "B", "-I", "one", "-Itwo", "--width", "512"}};
    workspace_run(workspace_new(), parse, &call);
    Options options = call.options;
    cr_assert(options.defines.count == 2 && options.include_dirs.count == 2);
    cr_assert_str_eq(options.defines.items[0], "A=1");
    cr_assert_str_eq(options.defines.items[1], "B");
    cr_assert_str_eq(options.include_dirs.items[1], "two");
    cr_assert(options.width == 512);
}

Test(options, honours_the_flags_of_gcc)
{
    Parse call = {.words = {"-std=c99", "-Ofast", "-march=x86-64-v2", "-fno-strict-overflow", "-DA",
                            "-UA", "-isystem", "s", "-include", "i.h", "-Wall"}};
    workspace_run(workspace_new(), parse, &call);
    Options options = call.options;
    cr_assert(options.is_strict && options.wraps && options.fp == FP_MODE_FAST);
    cr_assert_str_eq(options.standard, "199901L");
    cr_assert_str_eq(options.target, "x86-64-v2");
    cr_assert_str_eq(options.defines.items[1], "-A");
    cr_assert_str_eq(options.system_dirs.items[0], "s");
    cr_assert_str_eq(options.forced_includes.items[0], "i.h");
}

Test(options, lets_the_last_setting_win)
{
    Parse call = {.words = {"--fp=reassoc", "--target=x86-64", "--fp=exact", "--target=native"}};
    workspace_run(workspace_new(), parse, &call);
    cr_assert(call.options.fp == FP_MODE_EXACT && !call.options.target);
}

Test(options, says_what_is_wrong)
{
    static const char *const cases[][2] = {
        {"--fast", "unknown option '--fast'"},
        {"--widths=128", "unknown option"},
        {"--scalar=yes", "unknown option"},
        {"", "unknown option ''"},
        {"--fp=quick", "--fp takes exact"},
        {"--fp=", "--fp needs a value"},
        {"-D", "-D needs a value"},
        {"-D-A", "expected a macro name"},
        {"-UA=1", "expected a macro name"},
        {"-std=c++17", "not 'c++17'"},
        {"-Wl,-z,now", "no options on to other tools"},
        {"-mavx2", "with --target"},
        {"-fshort-enums", "'-fshort-enums' is not supported"},
        {"-ffinite-math-only", "with --fp"},
        {"--width=100", "--width takes 128, 256 or 512, not '100'"},
        {"--target=z80", "not 'z80'"},
        {"--accumulators=0", "takes 1, 2, 4, 8 or 16"},
        {"--accumulators=3", "takes 1, 2, 4, 8 or 16"},
        {"--accumulators=4x", "takes 1, 2, 4, 8 or 16"},
        {"--accumulators=18446744073709551617", "takes 1, 2, 4, 8 or 16"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(workspace_failure(workspace_new(), parse, &(Parse){.words = {cases[i][0]}}),
                        cases[i][1]);
}
