#ifndef PLAN_FALLBACK_H
#define PLAN_FALLBACK_H

#include "ir/ir.h"

/* The branches of `function` that could lead to one copy of `scalar`, which is the function as it
 * was written, and not to cold code of their own. None unless that would save much code. */
IrValues fallback_find(IrFunction *function, const IrFunction *scalar);
void fallback_share(IrValues branches, IrFunction *scalar);

/* Copies the body of `scalar`, which has the same parameters, to follow `after`. Returns its entry.
 */
IrBlock *fallback_copy(IrFunction *scalar, IrBlock *after);

#endif
