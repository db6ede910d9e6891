#include "support/workspace.h"

#include <criterion/criterion.h>

static void fail_at_name(Workspace *workspace, void *unused)
{
    (void)unused;
    const SourceFile *source = workspace_source(workspace, "k.c", "int a;\n\tint b;\n");
    diag_fail(&workspace->diag, (Loc){source, 2, 6}, "no %s here", "b");
}

Test(diag, shows_the_place_the_line_and_a_caret)
{
    cr_assert_str_eq(workspace_failure(workspace_new(), fail_at_name, NULL),
                     "k.c:2:6: error: no b here\n\tint b;\n\t    ^\n");
}

static void allocate_too_much(Workspace *workspace, void *unused)
{
    (void)unused;
    arena_alloc(&workspace->arena, SIZE_MAX / 2, 4);
}

Test(diag, reports_a_size_that_overflows_as_lack_of_memory)
{
    ASSERT_CONTAINS(workspace_failure(workspace_new(), allocate_too_much, NULL), "out of memory");
}
