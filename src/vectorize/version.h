/* Loops that can be simpler once a test has passed at run time. */
#ifndef VECTORIZE_VERSION_H
#define VECTORIZE_VERSION_H

#include "ir/ir.h"

/* Puts such tests ahead of loops in canonical form, with a cold copy for when they fail. Returns
 * whether it changed anything; the function must then be made canonical again. */
bool version_loops(IrFunction *function);

#endif
