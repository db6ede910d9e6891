/* What a pack costs, with the scalar code that it leaves. */
#ifndef PLAN_PACKS_H
#define PLAN_PACKS_H

#include "plan/price.h"

/* Set all but `scalar`, and call packs_price_scalar first. */
typedef struct {
    Arena *arena;
    const Target *target;
    const IrBlock *block;
    const PhiGroups *phis; /* NULL unless the block is a loop that carries some of them */
    const bool *is_tree;   /* by id: it is the root of one that may get a plan of its own */
    IrValues own_code;
    PlanCost scalar;
} PackPricing;

void packs_price_scalar(PackPricing *pricing);
/* `code` is the first instruction of a rehearsal. */
PlanCost packs_price(const PackPricing *pricing, const IrValue *code);

/* Whether `code`, or any instruction after it, has `value` as an operand. */
bool packs_use(const IrValue *code, const IrValue *value);

#endif
