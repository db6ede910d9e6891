/* Turns forks into calls that start threads. */
#ifndef PARALLEL_FORK_H
#define PARALLEL_FORK_H

#include "ir/ir.h"

/* Each fork gets a copy of its region, which is added to the module and may hold forks itself. */
void fork_expand_all(IrFunction *function);

#endif
