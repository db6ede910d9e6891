/* Keeps other threads from forking during a step that a copy of the process could not survive or
 * must not inherit. The dynamic loader is the main case: a copy that is made inside dlopen or
 * dlclose has the loader's lock held and its lists half changed. */
#ifndef RUNTIME_FORK_GUARD_H
#define RUNTIME_FORK_GUARD_H

/* Any number of threads may be between these two. They do not nest, and nothing between them may
 * call diag_fail. */
void fork_guard_enter(void);
void fork_guard_leave(void);

#endif
