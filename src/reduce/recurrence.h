/* What the values carried round a loop do. Each that is no induction is a reduction, a first-order
 * recurrence (the last iteration's value of something else), or unknown. */
#ifndef REDUCE_RECURRENCE_H
#define REDUCE_RECURRENCE_H

#include "reduce/reduction.h"

enum { MAX_RECURRENCES = 64 };

typedef struct {
    Arena *arena;
    Inductions *inductions;
    const uint32_t *uses;
    VEC(Reduction) all;        /* those that are no reductions have no fields and no search */
    VEC(const Field *) fields; /* of them all, by index */
    Map sources;               /* by value: a bit for each recurrence that it is computed from */
    uint64_t previous;         /* the bits of the first-order recurrences */
    uint64_t unknown;          /* of those that are no reductions either */
    uint64_t scanned;          /* of those whose result is best taken from their scan */
    uint64_t forbidden;        /* of those that would be, if floats could be regrouped */
    Refusal refusal;           /* of the first that is unknown */
} Recurrences;

Recurrences *recurrence_find(Arena *arena, Inductions *inductions, const uint32_t *uses);

/* NULL if `phi` is none of them. */
const Reduction *recurrence_of(const Recurrences *recurrences, const IrValue *phi);

/* The recurrences, first-order ones aside, that `value` is computed from within one iteration, as
 * bits. */
uint64_t recurrence_sources(const Recurrences *recurrences, const IrValue *value);

static inline uint64_t recurrence_bit(const Reduction *r)
{
    return (uint64_t)1 << r->index;
}

static inline bool recurrence_is_previous(const Recurrences *recurrences, const Reduction *r)
{
    return recurrences->previous & recurrence_bit(r);
}

/* The invariant that a float grows by in each iteration, if that may be regrouped; else NULL. */
const Leaf *recurrence_growth(const Recurrences *recurrences, const Reduction *r);

/* selection.c: whether a `test` of the phi alone holds for its start, and never once it has taken
 * `payload`. */
bool recurrence_latches(const Inductions *inductions, Guard test, IrValue *phi,
                        const IrValue *payload);

#endif
