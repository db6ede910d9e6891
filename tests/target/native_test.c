/* What `native` means on other processors than this one, and which targets are refused. */
#include "support/shell.h"
#include "support/workspace.h"
#include "target/target.h"

#include <criterion/criterion.h>

TestSuite(native, .init = sandbox_enter);

#define BENCH "'" BUILD_ROOT "/bench/bench' --check-only "
#define KERNEL(name) "'" SOURCE_ROOT "/bench/kernels/" name ".c' "

/* Between them they would use each extension: fused products, halves, bit counts and scans, byte
 * dot products, and extremes of every width. */
#define KERNELS                                                                                    \
    KERNEL("block/hamming960")                                                                     \
    KERNEL("block/max31_i32")                                                                      \
    KERNEL("loop/dot_f16") KERNEL("loop/dot_i8") KERNEL("loop/find_last_negative")

#ifdef __x86_64__
#define FOREIGN_TARGET "armv8-a"
#define EMULATOR "qemu-x86_64"
#define BASE_LEVEL "x86-64"
#define TOP_LEVEL "x86-64-v4"
#else
#define FOREIGN_TARGET "x86-64"
#define BASE_LEVEL "armv8-a"
#define TOP_LEVEL "armv8-a"
#endif

static void need(const char *program)
{
    if (shell_run("command -v %s", program).status != 0)
        cr_skip_test("needs %s", program);
}

static void expect_right_under(const char *runner)
{
    ShellResult result = shell_run("%s " BENCH KERNELS, runner);
    cr_expect(result.status == 0, "status %d under %s:\n%s%s", result.status, runner, result.out,
              result.err);
    ASSERT_CONTAINS(result.out, "5 of 5 kernels right");
}

static void drop_each_feature(Workspace *workspace, void *unused)
{
    (void)unused;
    Arena *arena = &workspace->arena;
    uint32_t base = target_select(arena, BASE_LEVEL)->features;
    uint32_t all = target_select(arena, TOP_LEVEL)->features | features_of_process();
    cr_assert_eq(target_select_for(arena, NULL, all)->features, all & ~(uint32_t)FEATURE_AVXVNNI);
    for (uint32_t feature = 1; feature; feature <<= 1) {
        uint32_t available = base | (all & ~feature);
        const char *lacking = target_lacks(target_select_for(arena, NULL, available), available);
        cr_expect_null(lacking, "native uses %s", lacking);
    }
}

Test(native, does_without_any_one_feature)
{
    workspace_run(workspace_new(), drop_each_feature, NULL);
}

Test(native, refuses_a_target_of_another_architecture)
{
    ShellResult result =
        shell_run("foldjit build --target=" FOREIGN_TARGET " -o k.o " KERNEL("loop/dot_i8"));
    cr_assert_eq(result.status, 1);
    ASSERT_CONTAINS(result.err, "libgccjit cannot produce code for target '" FOREIGN_TARGET "'");
}

/* Valgrind hides AVX-512 from the host, but not from the compiler that the host starts. */
Test(native, runs_under_valgrind)
{
    need("valgrind");
    skip_if_emulated();
    expect_right_under("valgrind -q --tool=none");
}

#ifdef __x86_64__

static void expect_right_on(const char *model)
{
    need(EMULATOR);
    expect_right_under(text_format(EMULATOR " -cpu %s", model));
}

Test(native, runs_on_a_processor_with_only_sse2)
{
    expect_right_on("Opteron_G1");
}

Test(native, runs_on_a_processor_with_avx_but_not_avx2)
{
    expect_right_on("SandyBridge");
}

Test(native, runs_on_a_processor_with_avx2)
{
    expect_right_on("Haswell");
}

/* Without it, lzcnt runs as bsr and gives another answer. */
Test(native, runs_on_a_processor_that_lacks_one_part_of_its_level)
{
    expect_right_on("Haswell,-abm");
}

Test(native, runs_where_the_system_does_not_save_the_wide_registers)
{
    expect_right_on("Haswell,-xsave");
}

Test(native, refuses_to_load_code_for_a_later_processor_but_builds_it)
{
    need(EMULATOR);
    ShellResult result =
        shell_run(EMULATOR " -cpu core2duo " BENCH "--target=x86-64-v2 " KERNEL("loop/dot_i8"));
    cr_assert_eq(result.status, 1);
    ASSERT_CONTAINS(result.err, "cannot run code for target 'x86-64-v2': it lacks sse4.1");
    ASSERT_CONTAINS(shell_output(EMULATOR " -cpu core2duo $(command -v foldjit) build -o k.s "
                                          "--target=x86-64-v3 " KERNEL("loop/dot_i8") "&& cat k.s"),
                    "ymm");
}

#else

Test(native, runs_on_a_processor_without_dot_products)
{
    if (!is_emulated())
        cr_skip_test("needs an emulated machine");
    expect_right_under("QEMU_CPU=cortex-a53");
}

#endif
