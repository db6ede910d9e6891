/* What has to beat the best so far soon becomes rare. An iteration of a loop of one block is quiet
 * if it leaves all such recurrences as they were. The others are busy. */
#ifndef VECTORIZE_TRANSFORM_QUIET_H
#define VECTORIZE_TRANSFORM_QUIET_H

#include "ir/build.h"
#include "reduce/recurrence.h"

typedef struct {
    const Recurrences *recurrences;
    IrBlock *body;
    uint64_t busy;    /* their bits */
    IrValue *changes; /* holds in each iteration that is not quiet */
    unsigned budget;
} Quiet;

/* Computes `changes` at the end of the body. False, with the body as it was, if nothing is rare. */
bool quiet_find(Quiet *q, const Recurrences *recurrences);
/* What `value` comes to in a quiet iteration, computed there too. */
IrValue *quiet_value(Quiet *q, IrValue *value);
/* One comparison that a compound condition implies, or NULL. */
IrValue *quiet_first_test(IrBuilder *b, const IrValue *changes);

/* `r` may be NULL. */
static inline bool quiet_is_rare(const Quiet *q, const Reduction *r)
{
    return r && !(q->busy & recurrence_bit(r));
}

#endif
