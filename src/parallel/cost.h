/* When a loop is worth threads. The answer decides how floats are grouped, so it must not depend on
 * the target or on the number of threads. */
#ifndef PARALLEL_COST_H
#define PARALLEL_COST_H

#include "ir/ir.h"

typedef struct {
    int64_t alone; /* the most iterations that the caller runs by itself; 0 if it never does */
    int64_t grain; /* the fewest in a block */
} Cost;

/* Weighs the region's marked loop, if it has one, and removes the marks. */
Cost cost_of_region(IrFunction *region);

/* A task needs the runtime only if it has a call, which might change the task's own settings. */
Cost cost_of_task(const IrFunction *region);

#endif
