/* What --function does to a module that was read from LLVM IR. */
#ifndef DRIVER_SELECT_H
#define DRIVER_SELECT_H

#include "base/options.h"
#include "ir/ir.h"

/* If the options name functions, exports those alone and drops all that they do not reach. Fails if
 * one is not defined. */
void select_in_module(IrModule *module, const Options *options);

#endif
