/* What a function, with the regions that it forks, does through its slots and pointer parameters.
 */
#ifndef PARALLEL_USAGE_H
#define PARALLEL_USAGE_H

#include "ir/ir.h"

typedef struct {
    bool written;
    bool escapes;  /* something other than these accesses may reach the object */
    IrType loaded; /* by some load from its start; else IR_VOID */
} Usage;

/* What `pointer` is an offset from. */
const IrValue *usage_object(const IrValue *pointer);

/* By value id, in the scratch arena. `known` keeps the answers for a module, and starts zeroed. */
const Usage *usage_of(Map *known, const IrFunction *function);

#endif
