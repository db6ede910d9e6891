/* What earlier searches for a plan have found. The same code is met many times: in each variant of
 * a function, in each copy of an unrolled loop, and wherever a function is inlined. */
#ifndef PLAN_PRECEDENT_H
#define PLAN_PRECEDENT_H

#include "plan/choose.h"

enum { MOST_WIDTHS = 3 };

/* The outcome of one search. */
typedef struct Findings {
    unsigned count; /* of the widths that have a plan, narrowest first */
    PlanCost costs[MOST_WIDTHS];
    Plan plans[MOST_WIDTHS];
    const struct Findings *earlier;
} Findings;

/* The code that is being planned. */
typedef struct {
    const Planner *planner;
    PlanCost scalar;
    PlanPricer *pricer;
    void *context;
} Subject;

/* Looks for code with just the same costs, both as it is and by its best plan at each width. Those
 * plans are rehearsed on the subject, so a chance likeness can only cost some speed. */
bool precedent_find(const Subject *subject, Findings *findings);
void precedent_add(const Subject *subject, Findings findings);

#endif
