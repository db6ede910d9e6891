/* Compiled code in the host. */
#ifndef RUNTIME_MODULE_H
#define RUNTIME_MODULE_H

#include "base/protocol.h"

#include <foldjit.h>

/* The module keeps nothing of `reply` or `arena`. */
fj_module *module_load(Arena *arena, const Reply *reply, fj_origin origin, bool for_perf);

#endif
