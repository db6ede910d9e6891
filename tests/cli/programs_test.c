/* The benchmark and the examples. */
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

TestSuite(bench, .init = sandbox_enter);
TestSuite(examples, .init = sandbox_enter);

#define KERNELS "'" SOURCE_ROOT "/bench/kernels'"

/* A cross compiler has no -march=native. */
static const char *target_for_peers(void)
{
    return is_emulated() ? "--target=armv8-a" : "";
}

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

Test(bench, gets_the_right_answer_from_every_level_3_kernel)
{
    check_kernels("level3");
}

Test(bench, gets_the_right_answer_from_every_real_kernel)
{
    check_kernels("real/*");
}

Test(bench, gets_the_right_answer_from_every_kernel_of_the_first_rounds)
{
    check_kernels("round[1-3]/*");
}

Test(bench, gets_the_right_answer_from_every_kernel_of_the_later_rounds)
{
    check_kernels("round[4-9]/*");
}

Test(bench, gets_the_right_answer_from_every_cliff_and_unseen_kernel)
{
    check_kernels("cliff");
    check_kernels("unseen");
}

Test(bench, sums_up_a_set_above_its_folders)
{
    const char *output = shell_output(
        "PEERS= '" BUILD_ROOT "/bench/bench' --speed --output=kept " KERNELS
        "/real/block/det4.c " KERNELS "/block/max31_i32.c " KERNELS "/real/loop/page_hash.c");
    ASSERT_CONTAINS(output, "---|\n| **`real`** | 2 | **");
    ASSERT_CONTAINS(output, "\n| `real/loop` | 1 | ");
    ASSERT_CONTAINS(output, "\n| `block` | 1 | ");
    ASSERT_CONTAINS(output, "\n| `det4` | `real/block` | ");
    ASSERT_CONTAINS(text_read("kept.svg"), ">real: speed against");
    ASSERT_CONTAINS(text_read("kept.svg"), ">block: speed against");
}

Test(bench, sweeps_without_the_libraries_and_names_them)
{
    ShellResult result =
        shell_run("PEERS= OPENBLAS=./none.so PYTHON=false '" BUILD_ROOT "/bench/bench' --sweep "
                  "--largest=8000 --output=kept %s " KERNELS "/level1/dsum.c",
                  target_for_peers());
    cr_assert(result.status == 0, "%s", result.err);
    ASSERT_CONTAINS(result.err, "[sweep 1/1] dsum");
    ASSERT_CONTAINS(result.out, "skipped: OpenBLAS");
    ASSERT_CONTAINS(result.out, "skipped: NumPy");
    ASSERT_CONTAINS(text_read("kept.json"), "\"bytes\": 16384,");
    ASSERT_CONTAINS(text_read("kept.json"), "\"load\": ");
    ASSERT_CONTAINS(text_read("kept.svg"), ">dsum</text>");
}

/* Only a regrouped sum keeps the ones. */
Test(bench, can_hold_a_kernel_to_its_order)
{
    text_write("ones.c", "// check: fp=reassoc a=1:1 sizes=4000 term.scale=0\n"
                         "float ones(const float *a, int n)\n"
                         "{\n"
                         "    float s = 0x1p26f;\n"
                         "    for (int i = 0; i < n; i++) s += a[i];\n"
                         "    return s;\n"
                         "}\n");
    cr_expect(shell_run("'" BUILD_ROOT "/bench/bench' --check-only ones.c").status == 1);
    cr_expect(shell_run("'" BUILD_ROOT "/bench/bench' --check-only --exact ones.c").status == 0);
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

Test(bench, goes_on_without_a_peer_that_crashes)
{
    text_write("overruns.c", "// check: fp=reassoc least=1 sizes=8\n"
                             "int overruns(const int *a, int n)\n"
                             "{\n"
                             "#ifdef __FAST_MATH__\n"
                             "    n++;\n"
                             "#endif\n"
                             "    return a[n - 1];\n"
                             "}\n");
    const char *output = shell_output(
        "PEERS=gcc '" BUILD_ROOT "/bench/bench' --speed %s overruns.c", target_for_peers());
    ASSERT_CONTAINS(output, "skipped: a peer's build of overruns, which crashed at n = 1\n");
    ASSERT_CONTAINS(output, "1 of 1 kernels right");
}

Test(bench, prints_every_table)
{
    const char *output =
        shell_output("PEERS=gcc '" BUILD_ROOT "/bench/bench' " KERNELS "/block/max31_i32.c");
    ASSERT_CONTAINS(output, "\ngrowth ");
    ASSERT_CONTAINS(output, "\n| `block` | 1 | ");
    ASSERT_CONTAINS(output, "builder, --fp=reassoc ");
    ASSERT_CONTAINS(output, "foldjit, disk hit in a new process");
    ASSERT_CONTAINS(output, "regret on native: ");
}

Test(bench, measures_the_instructions_that_are_asked_for)
{
    const char *output = shell_output("'" BUILD_ROOT "/bench/instructions' '*add*'");
    ASSERT_CONTAINS(output, "\nCLASS_FLOAT_ADD ");
    ASSERT_CONTAINS(output, "\nCLASS_SIMPLE ");
    /* Among these are rotations, shifts, compressions and products by a lane, whose last operand is
     * no vector, and a product that every target has. */
    shell_output("'" BUILD_ROOT "/bench/instructions' '*[rmu][oapl][lr_]*'");
}

Test(examples, speedup_gets_the_same_total_both_ways)
{
    ASSERT_CONTAINS(shell_output("'" BUILD_ROOT "/examples/speedup'"), "speed-up: ");
}
