/* Building SSA form for values that are assigned in several places. */
#ifndef OPT_VARIABLES_H
#define OPT_VARIABLES_H

#include "analysis/loops.h"

/* Removes the slots in `slots`, and their accesses. Each must be used only as the pointer of loads
 * and stores of a single type. */
void variables_to_ssa(IrFunction *function, IrValues slots);

/* Passes through a new slot each value that is used outside its region, so that regions can be
 * copied freely. `regions` tells by block id which region a block is in, or holds NULL. Returns the
 * slots, for variables_to_ssa. */
IrValues variables_from_regions(IrFunction *function, const void *const *regions);

/* The same with one loop as the only region. */
IrValues variables_from_loop(const Loop *loop);

#endif
