/* What straight-line code costs, from the target's table. */
#ifndef PLAN_PRICE_H
#define PLAN_PRICE_H

#include "ir/build.h"
#include "plan/report.h"
#include "target/instruction.h"
#include "vectorize/block/phis.h"

/* Set the fields up to `taken_guard`, and zero the rest. */
typedef struct {
    Arena *arena;
    const Target *target;
    bool repeats; /* it is a loop's body: constants stay in registers, and only what is carried
                     from one iteration to the next waits for anything */
    const PhiGroups *phis;      /* whose arrays will be registers; may be NULL */
    const IrValue *taken_guard; /* whose branch has been paid for; may be NULL */

    double units[UNIT_COUNT], issued;
    PlanCost cost;
    bool wide; /* it uses registers whose upper halves must be cleared afterwards */
    Map ready;
} Pricer;

/* Instructions must be added with definitions before uses. Returns when its result is ready. */
double price_add(Pricer *pricer, const IrValue *value);
PlanCost price_total(const Pricer *pricer);
/* As scalar code a loop has the branches around its loads back, and each skips some of the rest. */
double price_with_branches(const Target *target, double cycles, unsigned guarded_loads);

/* Vector code is priced by emitting it into a block of its own and legalising that. */
typedef struct {
    IrBuilder b;     /* for the code */
    IrBuilder early; /* for what a loop does beforehand, which is not priced */
    uint32_t first_id;
    int64_t cells;
} Rehearsal;

Rehearsal rehearsal_begin(IrFunction *function, Loc loc);
/* A value that comes from the iteration before, and one that is used afterwards. Both are free. */
IrValue *rehearsal_input(Rehearsal *rehearsal, IrType type);
void rehearsal_output(Rehearsal *rehearsal, IrValue *value);
/* Legalises the code, takes it out of the function, and returns its first instruction. */
const IrValue *rehearsal_end(Rehearsal *rehearsal, const Target *target);

#endif
