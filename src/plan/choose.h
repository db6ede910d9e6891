/* The cost model: tries plans, and keeps the cheapest or the scalar code. */
#ifndef PLAN_CHOOSE_H
#define PLAN_CHOOSE_H

#include "base/options.h"
#include "ir/ir.h"
#include "plan/report.h"
#include "reduce/refusal.h"
#include "vectorize/plan.h"

typedef struct {
    const Options *options;
    const Target *target;
    Report *report;
    IrFunction *function;
    Map remainders; /* by id, the blocks of loops that vector code has been put ahead of */
    Map searches; /* by the id of its header, why the loop that a search skips through is refused */
} Planner;

/* The plan from which the cost model starts. Under --fp=reproducible it is the one that any float
 * sum gets: it is for no real target, but the legaliser can carry it out on all. */
Plan plan_first(const Planner *planner);

/* Prices one plan; false if it cannot be carried out. It may complete the plan. */
typedef bool PlanPricer(void *context, Plan *plan, PlanCost *cost);

/* What the plan that depends on the source alone does to the order of float sums. Wherever the
 * target decides whether to vectorise, the sums within must get the same bits either way. */
typedef enum {
    ORDER_FREE,    /* the bits may depend on the target */
    ORDER_FIXED,   /* it regroups, and so is taken on every target */
    ORDER_KEPT,    /* it keeps the source's order */
    ORDER_UNKNOWN, /* it does not suit the code */
} PlanOrder;

PlanOrder plan_order(const Planner *planner, PlanPricer *pricer, void *context);

/* Adds the scalar cost and each width's best to the entry, and says what is chosen. False if that
 * is the scalar code; the entry then has one cost only if no plan could be carried out. */
bool plan_choose(const Planner *planner, PlanCost scalar, PlanPricer *pricer, void *context,
                 Plan *chosen, ReportEntry *entry);

/* Adds `entry` for one reduction, left scalar because of `refusal` unless it has a width. */
void plan_report(const Planner *planner, ReportEntry entry, IrType type, Refusal refusal);

/* Each vectorises what pays in a function in canonical form, and says whether anything did. */
bool plan_loops(Planner *planner);
bool plan_trees(Planner *planner);

/* Makes `value` the reason, if it calls libm and --fp=fast would overcome the refusal. */
void plan_blame_math(const Planner *planner, const IrValue *value, Refusal *refusal);

#endif
