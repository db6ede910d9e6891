/* What a loop costs: one step of it is rehearsed for each plan, and priced per iteration. */
#ifndef PLAN_STEPS_H
#define PLAN_STEPS_H

#include "plan/choose.h"
#include "vectorize/loop/model.h"

/* Set the fields up to `loop`, and zero the rest. */
typedef struct {
    const Planner *planner;
    Survey *survey;
    const Loop *loop;

    Model *models[2][2][2]; /* by what changes the nodes: two knobs, and the target */
    unsigned consulted;     /* in making them */
    double scalar_cycles;
    unsigned count; /* of iterations, if that is a small constant; else 0 */
} Candidate;

Model *steps_model(Candidate *candidate, const Plan *plan, Attempt *attempt);
/* Must come before any plan is priced. */
PlanCost steps_price_scalar(Candidate *candidate, const Model *model);
PlanPricer steps_price;
/* The figures for one of so many iterations. */
PlanCost steps_divided(PlanCost cost, double iterations);
/* How many inner iterations of each row the price of a nest by rows covers. */
double steps_in_row(const Candidate *candidate, const Model *model);

#endif
