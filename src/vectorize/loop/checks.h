/* The one place where predicates become code: loops' counts, and the checks at run time. */
#ifndef VECTORIZE_LOOP_CHECKS_H
#define VECTORIZE_LOOP_CHECKS_H

#include "analysis/predicate.h"
#include "vectorize/lanes/flow.h"
#include "vectorize/lanes/frame.h"

/* Makes the checks count their failures, in an i64 for each PredicateKind. The module exports a
 * function `fj_failed_checks`, which returns their address. */
void checks_count_failures(IrModule *module);

/* The counts of a loop that has a slant, in the first and the last row of its triangle. */
typedef struct {
    Slant slant;
    IrValue *first, *last;
} Triangle;

/* Set the fields up to `ignores_steps`, and zero the rest. It must not be moved afterwards. */
typedef struct {
    const Nest *nest; /* with no levels, for straight-line code */
    IrBuilder *b;
    Join *fallback;     /* leads to the nest as it was written */
    bool may_shorten;   /* the caller can stop after any iteration of the root; that count is then
                           cut to where the predicates still hold */
    bool ignores_steps; /* nothing rests on them, so what they assume is not checked */

    IrBuilder early;     /* ahead of the checks */
    Frame origin;        /* the nest's first iteration, which builds there */
    IrValue **counts;    /* by level: an i64 of at least 1, for each that a predicate names */
    Triangle *triangles; /* by level; where it has a slant, `counts` has the greatest */
} Checks;

/* Jumps to `fallback` unless the predicates hold, and all that the nest's steps have assumed. */
void checks_emit(Checks *checks, Predicates predicates);

#endif
