/* --fp=accurate: float sums in twice the precision, rounded once. */
#ifndef OPT_ACCURATE_H
#define OPT_ACCURATE_H

#include "ir/build.h"

/* Rewrites each sum that may be regrouped. A float one becomes a double one. A double one becomes
 * two: itself, marked IR_COMPENSATED, and a sum of its rounding errors. */
bool accurate_sums(IrFunction *function);

/* A number as the sum of two, which may be vectors. `low` may be NULL for zero. */
typedef struct {
    IrValue *high, *low;
} Accurate;

Accurate accurate_add(IrBuilder *b, Accurate x, Accurate y);

/* The marked addition of which accurate_add made `value` the error; else NULL. */
const IrValue *accurate_error_of(const IrValue *value);

#endif
