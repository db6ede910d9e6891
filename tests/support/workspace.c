#include "support/workspace.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Workspace *workspace;
    WorkspaceWork *work;
    void *argument;
} Call;

Workspace *workspace_new(void)
{
    Workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace)
        abort();
    workspace->arena.diag = workspace->scratch.diag = &workspace->diag;
    return workspace;
}

static void make_call(void *argument)
{
    const Call *call = argument;
    call->work(call->workspace, call->argument);
}

static bool succeeds(Workspace *workspace, WorkspaceWork *work, void *argument)
{
    return diag_try(&workspace->diag, make_call, &(Call){workspace, work, argument});
}

void workspace_run(Workspace *workspace, WorkspaceWork *work, void *argument)
{
    bool succeeded = succeeds(workspace, work, argument);
    cr_assert(succeeded, "%s", workspace->diag.message);
}

const char *workspace_failure(Workspace *workspace, WorkspaceWork *work, void *argument)
{
    cr_assert(!succeeds(workspace, work, argument), "an error was expected");
    return workspace->diag.message;
}

const SourceFile *workspace_source(Workspace *workspace, const char *name, const char *text)
{
    SourceFile source = {name, text, strlen(text)};
    return arena_copy(&workspace->arena, &source, sizeof source);
}

void assert_contains_at(const char *file, int line, const char *text, const char *part)
{
    cr_assert(text && strstr(text, part), "%s:%d: expected \"%s\" in:\n%s", file, line, part,
              text ? text : "(null)");
}
