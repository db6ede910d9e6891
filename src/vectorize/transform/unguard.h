/* Guarded loads that need no guard within a run, as their page is one that the scalar code reads.
 */
#ifndef VECTORIZE_TRANSFORM_UNGUARD_H
#define VECTORIZE_TRANSFORM_UNGUARD_H

#include "vectorize/transform/transform.h"

typedef struct {
    IrValue *load;
    bool is_fixed; /* it has one address, and is safe once it has been done */
} Unguard;

typedef struct {
    const Transform *t;
    VEC(Unguard) loads;
    bool skips_first, skips_last; /* some load is not safe in that iteration */
} Unguarded;

Unguarded unguard_find(const Transform *t);

/* Each load has a flag, which is set once it is known to be safe. This gives them as they begin. */
void unguard_start(const Unguarded *u, IrBuilder *b, IrValue **flags);
/* Makes the loop itself keep them up, from `before` to `after` each iteration. */
void unguard_watch(const Unguarded *u, const Loop *loop, IrValue *const *before, IrValue **after);
/* For how many of the iterations that are `left`, after those that are `done`, all are safe. */
IrValue *unguard_length(const Unguarded *u, IrBuilder *b, IrValue *done, IrValue *left,
                        IrValue *const *flags);
/* Takes the guards off in a copy of the loop. */
void unguard_apply(const Unguarded *u, const IrClone *copy);

#endif
