/* Runs `as` and `ld` directly: libgccjit's own driver is slower and changes signal handlers. */
#ifndef BACKEND_BINUTILS_H
#define BACKEND_BINUTILS_H

#include "ir/ir.h"

/* Each writes a file in `folder` and returns its path, or fails through the module's diagnostics.
 */
const char *binutils_assemble(const IrModule *module, const char *folder, const char *assembly);
const char *binutils_link(const IrModule *module, const char *folder, const char *object);

#endif
