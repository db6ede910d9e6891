/* What the values carried round a loop do. */
#ifndef REDUCE_RECURRENCE_H
#define REDUCE_RECURRENCE_H

#include "analysis/induction.h"
#include "reduce/tree.h"

enum { MAX_RECURRENCES = 64 };

typedef enum {
    RECURRENCE_UNKNOWN,
    RECURRENCE_FOLD,        /* takes in `leaves` by `kind` */
    RECURRENCE_ORDERED,     /* the same, one leaf after another */
    RECURRENCE_COMPENSATED, /* in any order, with its rounding errors going to `errors` */
    RECURRENCE_POWERS,      /* is multiplied by `multiplier`, and its leaves are added */
    RECURRENCE_BEST,        /* keeps the best `key` by `choice`, where `guards` hold */
    RECURRENCE_POSITION,    /* takes `payload` when `choice` prefers the key of `best` */
    RECURRENCE_LAST,        /* takes `payload` where `guards` hold */
    RECURRENCE_FIRST,       /* the same, but once only: until `latch` is no longer as it began */
    RECURRENCE_PREVIOUS,    /* is the last iteration's value of something else */
} RecurrenceForm;

typedef struct Recurrence Recurrence;

/* A leaf that is another sum of the loop, before or after its update. */
typedef struct {
    const Recurrence *sum;
    IrBits weight;
    bool updated;
} InnerSum;

struct Recurrence {
    RecurrenceForm form;
    IrValue *phi, *start, *update;
    const Kind *kind; /* set, where it is known, for one that is refused too */

    Leaves leaves;
    IrType type;         /* of the arithmetic, whose result is then resized */
    unsigned bits;       /* that are kept of it */
    bool is_signed;      /* how those bits are extended */
    IrValue *multiplier; /* invariant */
    VEC(InnerSum) inner_sums;
    bool is_wide; /* a 128-bit sum of its one leaf, extended as `is_signed` says, where `guards`
                     hold */
    IrValue *cap; /* a saturating sum's greatest value, else NULL */

    Choice choice;
    IrValue *key, *payload;
    Guards guards;
    const Recurrence *best, *latch, *errors;
};

typedef struct {
    Arena *arena;
    Inductions *inductions;
    const uint32_t *uses;
    VEC(Recurrence) all;
    Map sources;       /* by value: a bit for each recurrence that it is computed from */
    uint64_t previous; /* the bits of those that are previous values */
    Refusal refusal;
} Recurrences;

/* Classifies each phi of the header that is no induction; `refusal` tells of the first that is
 * nothing known. */
Recurrences *recurrence_find(Arena *arena, Inductions *inductions, const uint32_t *uses);

/* NULL if `phi` is none of them. */
Recurrence *recurrence_of(const Recurrences *recurrences, const IrValue *phi);

/* The recurrences, previous values aside, that `value` is computed from within one iteration, as
 * bits. */
uint64_t recurrence_sources(const Recurrences *recurrences, const IrValue *value);

static inline uint64_t recurrence_bit(const Recurrences *recurrences, const Recurrence *r)
{
    return (uint64_t)1 << (r - recurrences->all.items);
}

/* saturating.c */
bool recurrence_as_saturating(Recurrences *recurrences, Recurrence *r);

/* selection.c: the forms from BEST to FIRST. A position needs its best classified before. */
bool recurrence_as_best(Recurrences *recurrences, Recurrence *r);
bool recurrence_as_selection(Recurrences *recurrences, Recurrence *r);
/* Drops the guard of `if (x < lo) ... else if (x > hi)` that a key which beats `best` always
 * passes. */
void recurrence_drop_else(const Recurrences *recurrences, const Recurrence *best, Guards *guards);
/* Whether a `test` of the phi alone holds for its start, and never once it has taken `payload`. */
bool recurrence_latches(const Inductions *inductions, Guard test, IrValue *phi,
                        const IrValue *payload);

#endif
