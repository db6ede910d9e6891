/* What the tests of the library share. They all run in a sandbox. */
#ifndef RUNTIME_FIXTURES_H
#define RUNTIME_FIXTURES_H

#include "support/jit.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

/* Compiles a function that returns `value`, calls it and frees it. Safe in threads and after a
 * fork, as it asserts nothing. */
bool round_trip(fj_engine *engine, int value);

/* An engine whose compiler is a shell script. In it, $REAL is the real one. */
fj_engine *engine_with_script(const char *script, unsigned time_limit_ms);

/* Whether this process has a child, running or not yet reaped. */
bool has_children(void);

/* How many files and folders the library has in $TMPDIR. */
int temporary_count(void);

#endif
