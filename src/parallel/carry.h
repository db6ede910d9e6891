/* Whether a loop can tell which of its iterations share a private copy. */
#ifndef PARALLEL_CARRY_H
#define PARALLEL_CARRY_H

#include "analysis/loops.h"

/* Whether the value that an iteration leaves in one of the region's marked copies can affect
 * anything but that copy. Removes the marks. `loop` is the marked loop, or NULL. */
bool carry_is_observable(IrFunction *region, const Loop *loop);

#endif
