/* The benchmark and the examples. */
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

TestSuite(bench, .init = sandbox_enter);
TestSuite(examples, .init = sandbox_enter);

#define KERNELS "'" SOURCE_ROOT "/bench/kernels'"

static void check_kernels(const char *folder)
{
    ASSERT_CONTAINS(
        shell_output("'" BUILD_ROOT "/bench/bench' --check-only " KERNELS "/%s/*.c", folder),
        "kernels right");
}

Test(bench, gets_the_right_answer_from_every_block_kernel)
{
    check_kernels("block");
}

Test(bench, gets_the_right_answer_from_every_field_kernel)
{
    check_kernels("field");
}

Test(bench, gets_the_right_answer_from_every_loop_kernel)
{
    check_kernels("loop");
}

Test(bench, gets_the_right_answer_from_every_parallel_kernel)
{
    check_kernels("parallel");
}

Test(bench, gets_the_right_answer_from_every_level_1_kernel)
{
    check_kernels("level1");
}

Test(bench, sweeps_without_the_libraries_and_names_them)
{
    ShellResult result =
        shell_run("PEERS= OPENBLAS=./none.so PYTHON=false '" BUILD_ROOT "/bench/bench' --sweep "
                  "--largest=8000 --output=kept %s " KERNELS "/level1/dsum.c",
                  /* A cross compiler has no -march=native. */
                  is_emulated() ? "--target=armv8-a" : "");
    cr_assert(result.status == 0, "%s", result.err);
    ASSERT_CONTAINS(result.err, "[sweep 1/1] dsum");
    ASSERT_CONTAINS(result.out, "skipped: OpenBLAS");
    ASSERT_CONTAINS(result.out, "skipped: NumPy");
    ASSERT_CONTAINS(text_read("kept.json"), "\"bytes\": 16384,");
    ASSERT_CONTAINS(text_read("kept.json"), "\"load\": ");
    ASSERT_CONTAINS(text_read("kept.svg"), ">dsum</text>");
}

Test(bench, notices_a_wrong_answer)
{
    text_write("differs.c", "// check: len=4\n"
                            "void differs(int *out)\n"
                            "{\n"
                            "#ifdef __OPTIMIZE__\n"
                            "    out[3] += 1;\n"
                            "#endif\n"
                            "}\n");
    ShellResult result = shell_run("'" BUILD_ROOT "/bench/bench' --check-only differs.c");
    cr_assert(result.status == 1);
    ASSERT_CONTAINS(result.out, "WRONG ANSWER");
}

Test(bench, prints_every_table)
{
    const char *output =
        shell_output("PEERS=gcc '" BUILD_ROOT "/bench/bench' " KERNELS "/block/max31_i32.c");
    ASSERT_CONTAINS(output, "\ngrowth ");
    ASSERT_CONTAINS(output, "geometric mean, block ");
    ASSERT_CONTAINS(output, "builder, --fp=reassoc ");
    ASSERT_CONTAINS(output, "foldjit, disk hit in a new process");
    ASSERT_CONTAINS(output, "regret on native: ");
}

Test(bench, measures_the_instructions_that_are_asked_for)
{
    const char *output = shell_output("'" BUILD_ROOT "/bench/instructions' '*add*'");
    ASSERT_CONTAINS(output, "\nCLASS_FLOAT_ADD ");
    ASSERT_CONTAINS(output, "\nCLASS_SIMPLE ");
}

Test(examples, speedup_gets_the_same_total_both_ways)
{
    ASSERT_CONTAINS(shell_output("'" BUILD_ROOT "/examples/speedup'"), "speed-up: ");
}
