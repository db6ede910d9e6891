/* The edge of the library, where a failure turns into an fj_error. */
#ifndef RUNTIME_ERROR_H
#define RUNTIME_ERROR_H

#include "base/arena.h"

#include <foldjit.h>

/* Runs `work` with an arena that lasts for the call, and with the thread's cancellation put off.
 * False if it failed; `error`, which may be NULL, is set either way. */
bool error_guard(void (*work)(Arena *arena, void *argument), void *argument, fj_error **error);

/* Fails with a message that has been formatted already. */
_Noreturn void error_raise(Diag *diag, const char *message);

#endif
