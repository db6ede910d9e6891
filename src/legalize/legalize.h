/* Turns vector IR of any width into the target's registers and instructions. */
#ifndef LEGALIZE_LEGALIZE_H
#define LEGALIZE_LEGALIZE_H

#include "ir/ir.h"
#include "target/target.h"

/* Afterwards no vector is wider than a register, and vectors meet only CONST, UNDEF, PHI, BITCAST,
 * LOAD, STORE, EXTRACT, INSERT, AND, OR, XOR and MACHINE. Lane counts must be powers of two. */
void legalize_function(IrFunction *function, const Target *target);

/* The same for one block without phis, whose values all have ids from `first_id` on. */
void legalize_block(IrBlock *block, uint32_t first_id, const Target *target);

#endif
