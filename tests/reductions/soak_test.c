#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(generated_kernels, .init = sandbox_enter);

#define SOAK "'" BUILD_ROOT "/tests/soak/soak'"

Test(generated_kernels, agree_with_the_reference_and_are_mostly_vectorised)
{
    int count = is_emulated() ? 24 : 120;
    const char *counts = shell_output(SOAK " --generator=shaped 0 %d", count),
               *start = text_format("%d kernels, ", count);
    cr_assert(strncmp(counts, start, strlen(start)) == 0, "%s", counts);
#ifdef __x86_64__
    long percent = strtol(counts + strlen(start), NULL, 10);
    cr_assert(3 * percent >= 200, "too few are vectorised: %s", counts);
#endif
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
