/* Running compiler code in a test: the arenas it needs, and its failures caught. */
#ifndef SUPPORT_WORKSPACE_H
#define SUPPORT_WORKSPACE_H

#include "base/arena.h"

typedef struct {
    Diag diag;
    Arena arena, scratch;
} Workspace;

typedef void WorkspaceWork(Workspace *workspace, void *argument);

/* Lasts until the test's process ends. Use its arenas under one of the two functions below. */
Workspace *workspace_new(void);

/* Runs `work`. If that calls diag_fail, the test fails with the message. */
void workspace_run(Workspace *workspace, WorkspaceWork *work, void *argument);

/* Runs `work`, which must call diag_fail, and returns the message. */
const char *workspace_failure(Workspace *workspace, WorkspaceWork *work, void *argument);

/* Keeps `name` and `text` without copying them. */
const SourceFile *workspace_source(Workspace *workspace, const char *name, const char *text);

/* Fails the test, showing both strings, unless `part` occurs in `text`. */
#define ASSERT_CONTAINS(text, part) assert_contains_at(__FILE__, __LINE__, text, part)
void assert_contains_at(const char *file, int line, const char *text, const char *part);

#endif
