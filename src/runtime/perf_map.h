/* Names loaded code for perf, in /tmp/perf-PID.map. */
#ifndef RUNTIME_PERF_MAP_H
#define RUNTIME_PERF_MAP_H

#include "base/arena.h"
#include "runtime/debugger.h"

/* For code that has not begun to run. */
void perf_map_add(Arena *arena, const DebugImage *image);

#endif
