/* Compiler processes, kept warm between requests. Each request in progress has one to itself.
 *
 * There is no lock, so a fork at any moment leaves the copy usable. */
#ifndef RUNTIME_POOL_H
#define RUNTIME_POOL_H

#include "base/protocol.h"
#include "runtime/child.h"

enum { POOL_SIZE = 8 };

typedef struct {
    const char *program;
    unsigned time_limit_ms;
    _Atomic(Child *) idle[POOL_SIZE];
} Pool;

/* Has the request served, with paths relative to the current directory. Fails with the compiler's
 * error, or with what became of the compiler. */
Reply pool_ask(Pool *pool, Arena *arena, Request request);

void pool_stop(Pool *pool);

#endif
