/* The cost model: tries plans, and keeps the cheapest or the scalar code. */
#ifndef PLAN_CHOOSE_H
#define PLAN_CHOOSE_H

#include "plan/planner.h"

/* The plan from which the cost model starts. Under --fp=reproducible it is the one that any float
 * sum gets: it is for no real target, but the legaliser can carry it out on all. */
Plan plan_first(const Planner *planner);

/* Prices one plan by rehearsing it; false if it cannot be carried out. It may complete the plan. */
typedef bool PlanPricer(void *context, Plan *plan, Attempt *attempt, PlanCost *cost);

/* What the plan that depends on the source alone does to the order of float sums. Wherever the
 * target decides whether to vectorise, the sums within must get the same bits either way. */
typedef enum {
    SUMS_FREE,    /* the bits may depend on the target */
    SUMS_FIXED,   /* it regroups, and so is taken on every target */
    SUMS_KEPT,    /* it keeps the source's order */
    SUMS_UNKNOWN, /* it does not suit the code */
} SumOrder;

SumOrder plan_order(const Planner *planner, PlanPricer *pricer, void *context);

/* Adds the scalar cost and each width's best to the entry, and says what is chosen. False if that
 * is the scalar code; the entry then has one cost only if no plan could be carried out. */
bool plan_choose(const Planner *planner, PlanCost scalar, PlanPricer *pricer, void *context,
                 Plan *chosen, ReportEntry *entry);

/* Whether the function has sums whose order must come out the same on every target. */
bool plan_fixes_order(const Planner *planner, const IrFunction *function);

#endif
