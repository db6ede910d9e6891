/* Runs the tests, each in a process of its own, and ends with the counts. */
#include "support/runners.h"
#include "support/shell.h"

#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <criterion/internal/ordered-set.h>
#include <criterion/stats.h>
#include <stdio.h>
#include <stdlib.h>

/* Only there to end a hang, so far above what a test takes on a busy machine. */
enum { TIMEOUT_SECONDS = 120, EMULATION_FACTOR = 15 };

/* Criterion's own --timeout only shortens the limit of a test that has one. */
ReportHook(PRE_SUITE)(struct criterion_suite_set *suite)
{
    FOREACH_SET(struct criterion_test * test, suite->tests)
    {
        if (test->data->timeout == 0)
            test->data->timeout = TIMEOUT_SECONDS;
        if (is_emulated())
            test->data->timeout *= EMULATION_FACTOR;
    }
}

ReportHook(POST_ALL)(struct criterion_global_stats *stats)
{
    /* Standard output is buffered until exit, which puts this after Criterion's own summary. */
    printf("%zu passed, %zu failed\n", stats->tests_passed, stats->tests_failed);
}

int main(int count, char **arguments)
{
    struct criterion_test_set *tests = criterion_initialize();
    runners_register(tests);
    /* As for foldjit-cc: some tests call the back end, which reads the linker's messages. */
    setenv("LC_ALL", "C", true);
    setenv("FOLDJIT_VERIFY", "1", true);
    setenv("FOLDJIT_CC", BUILD_ROOT "/foldjit-cc", true);
    setenv("FOLDJIT_CACHE_DIR", "", true);
    bool passed = true;
    if (criterion_handle_args(count, arguments, true)) {
        setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
        passed = criterion_run_all_tests(tests);
    }
    criterion_finalize(tests);
    return !passed;
}
