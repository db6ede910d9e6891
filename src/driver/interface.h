/* What a module tells its host about its functions, and the callers that --callers adds. */
#ifndef DRIVER_INTERFACE_H
#define DRIVER_INTERFACE_H

#include "base/bytes.h"
#include "ir/ir.h"

/* The packed signatures of the exported functions. */
Bytes interface_describe(const IrModule *module);

/* Exports an fj_caller for each of them. This comes after the passes, which would inline. */
void interface_add_callers(IrModule *module);

#endif
