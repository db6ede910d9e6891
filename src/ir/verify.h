/* Checks the invariants of the IR. */
#ifndef IR_VERIFY_H
#define IR_VERIFY_H

#include "ir/ir.h"

/* Fails through the module's diagnostics at the first fault. `after` names the pass that ran last,
 * which makes the fault an internal error; it is NULL for IR that a user wrote. */
void ir_verify(IrModule *module, const char *after);
void ir_verify_function(IrFunction *function, const char *after);

#endif
