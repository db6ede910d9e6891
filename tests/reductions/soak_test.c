#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(generated_kernels, .init = sandbox_enter);

#define SOAK "'" BUILD_ROOT "/tests/soak/soak'"

/* Fails unless all agree with the reference. Returns the soak's last lines. */
static const char *run_sample(const char *generator, int count, int least_percent)
{
    const char *counts = shell_output(SOAK " --generator=%s 0 %d", generator, count),
               *start = text_format("%d kernels, ", count);
    cr_assert(strncmp(counts, start, strlen(start)) == 0, "%s", counts);
#ifdef __x86_64__
    long percent = strtol(counts + strlen(start), NULL, 10);
    cr_assert(percent >= least_percent, "too few are vectorised: %s", counts);
#else
    (void)least_percent;
#endif
    return counts;
}

static long number_on_line(const char *text, unsigned line)
{
    for (; line > 0; line--)
        text = strchr(text, '\n') + 1;
    return strtol(text, NULL, 10);
}

static size_t body_length(const char *report)
{
    return (size_t)(strstr(report, "\n}\n") - strstr(report, "\n{\n"));
}

Test(generated_kernels, shaped_ones_agree_with_the_reference_and_are_mostly_vectorised)
{
    run_sample("shaped", is_emulated() ? 24 : 120, 67);
}

Test(generated_kernels, carried_ones_agree_with_the_reference_and_are_often_vectorised)
{
    run_sample("carried", is_emulated() ? 16 : 80, 45);
}

static void run_traced_sample(const char *generator, int count, int least_percent)
{
    const char *counts = run_sample(generator, count, least_percent);
    long nests = number_on_line(counts, 1);
    long compared = number_on_line(counts, 2), discarded = number_on_line(counts, 3);
    cr_assert(3 * nests >= count, "too few nests: %s", counts);
    cr_assert(compared > 4 * discarded, "too many are discarded: %s", counts);
}

Test(generated_kernels, wide_ones_agree_with_the_reference_and_are_seldom_discarded)
{
    run_traced_sample("wide", is_emulated() ? 24 : 96, 45);
}

Test(generated_kernels, application_ones_agree_with_the_reference_and_are_seldom_discarded)
{
    run_traced_sample("application", is_emulated() ? 24 : 64, 30);
}

Test(generated_kernels, show_a_wrong_wide_kernel_reduced_and_the_same_alone)
{
    /* The reference adds 1 to whatever it stores. */
    text_write("skewed", "sed '/^ *STORE(/s/) = /&1 + /' | cc \"$@\"\n");
    ShellResult many = shell_run("FOLDJIT_TEST_CC='sh skewed' " SOAK " -j 2 30 4");
    cr_assert(many.status == 1);
    ASSERT_CONTAINS(many.out, "wrong answer: ");
    ASSERT_CONTAINS(many.out, "\n4 kernels, ");
    const char *failure = strstr(many.out, "FAILED: seed ");
    cr_assert(failure, "%s", many.out);

    long seed = strtol(failure + strlen("FAILED: seed "), NULL, 10);
    ShellResult alone = shell_run("FOLDJIT_TEST_CC='sh skewed' " SOAK " --reduce %ld 1", seed);
    const char *whole = strstr(alone.out, "FAILED: "), *reduced = strstr(alone.out, "REDUCED: ");
    cr_assert(whole && reduced, "%s", alone.out);
    ASSERT_CONTAINS(many.out, text_format("%.*s", (int)(whole - alone.out), alone.out));
    cr_assert(body_length(reduced) < body_length(whole), "%s", alone.out);
}

Test(generated_kernels, report_a_wrong_answer_with_its_seed_and_program)
{
    text_write("skewed",
               "sed 's/^    ints\\[0\\] = /&1 + /; s/^    reals\\[0\\] = /&1 + /' | cc \"$@\"\n");
    ShellResult result = shell_run("FOLDJIT_TEST_CC='sh skewed' " SOAK " --generator=shaped 0 4");
    cr_assert(result.status == 1);
    ASSERT_CONTAINS(result.out, "wrong answer: ");
    ASSERT_CONTAINS(result.out, "FAILED: seed ");
    ASSERT_CONTAINS(result.out, "void kernel_");
}
