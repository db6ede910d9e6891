/* Finds what a module uses and nothing defines, before time is spent on its code. */
#ifndef DRIVER_UNDEFINED_H
#define DRIVER_UNDEFINED_H

#include "base/names.h"
#include "ir/ir.h"

/* Fails with an error for each symbol that is in use and that neither the module, the system's
 * libraries nor the host defines. `host_symbols` is sorted. */
void undefined_refuse(const IrModule *module, const Strings *host_symbols);

#endif
