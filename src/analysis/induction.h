/* Integers and pointers that change by the same amount in each iteration of a loop. */
#ifndef ANALYSIS_INDUCTION_H
#define ANALYSIS_INDUCTION_H

#include "analysis/loops.h"

/* scale * factor, the factor being an invariant integer that is sign-extended; NULL for 1. */
typedef struct {
    int64_t scale;
    IrValue *factor;
} Step;

/* The latch goes round again while `value` and `bound` compare so. */
typedef struct {
    IrValue *value, *bound; /* NULL if the latch does not count iterations */
    IrPredicate predicate;
    int64_t step;
} Counter;

typedef struct {
    Arena *arena;
    const Loop *loop;
    Map steps;
    IrValues assumptions; /* extensions whose steps hold only if their operands never wrap */
    bool is_checked;      /* those have been checked at run time, so no more can be made */
    Counter counter;
} Inductions;

/* The loop must have a preheader and one latch. */
Inductions *induction_analysis(Arena *arena, const Loop *loop);

/* Whether `value` has a step; this may add assumptions. A value of an inner loop is compared with
 * itself in the same inner iteration. */
bool induction_step(Inductions *inductions, IrValue *value, Step *step);
/* The same, if that takes no new assumption. */
bool induction_step_as_is(Inductions *inductions, IrValue *value, Step *step);
/* The same without new work: for phis, and for what has been asked about before. */
bool induction_known(const Inductions *inductions, const IrValue *value, Step *step);

static inline bool step_is_zero(Step step)
{
    return step.scale == 0;
}

static inline bool step_equals(Step x, Step y)
{
    return x.scale == y.scale && x.factor == y.factor;
}

static inline bool step_is(Step step, int64_t bytes)
{
    return step.scale == bytes && (!step.factor || bytes == 0);
}

#endif
