/* Loops that take the few iterations which another has left over. */
#ifndef PLAN_LEFTOVERS_H
#define PLAN_LEFTOVERS_H

#include "ir/ir.h"

/* Hints that they stay scalar. The function must be in canonical form. */
void leftovers_mark(IrFunction *function);

#endif
