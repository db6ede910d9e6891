#include "support/compiled.h"
#include "support/jit.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <inttypes.h>

/* The same on every machine: a change of this is a change of users' results. */
static const uint64_t EXPECTED = 0x6311422687ed6ad3;

static uint64_t digest(const char *options, int skew)
{
    fj_module *module =
        jit_compile(NULL, text_read(SOURCE_ROOT "/tests/modes/inputs/sums.c"), options);
    uint64_t result = ((uint64_t(*)(int))jit_function(module, "digest"))(skew);
    fj_module_free(module);
    return result;
}

static void check_targets(Workspace *workspace, void *unused)
{
    (void)unused;
    for (unsigned number = 0; number < COMPILED_TARGET_COUNT; number++) {
        const Target *target = compiled_target(&workspace->arena, number);
        uint64_t got =
            target ? digest(text_format("--fp=reproducible --target=%s", target->name), (int)number)
                   : EXPECTED;
        cr_assert(got == EXPECTED, "target number %u gives %#" PRIx64, number, got);
    }
}

Test(reproducible, gives_the_same_bits_on_every_target_and_at_any_alignment)
{
    workspace_run(workspace_new(), check_targets, NULL);
}

Test(reproducible, gives_them_at_a_forced_width_too)
{
    cr_assert(digest("--fp=reproducible --width=128 --accumulators=2", 0) == EXPECTED);
}

Test(reproducible, does_regroup)
{
    cr_assert(digest("--fp=exact", 0) != EXPECTED);
}
