/* Vector values in a user's IR, turned into scalars. */
#ifndef IR_SCALARIZE_H
#define IR_SCALARIZE_H

#include "ir/ir.h"

/* Leaves the module with no vector in it, so that the passes see what C would have given them and
 * pick the widths afresh. Fails, with a place, on what has no scalar meaning. */
void ir_scalarize(IrModule *module);

#endif
