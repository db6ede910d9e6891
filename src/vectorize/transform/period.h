/* The period in which a loop's quotients, remainders and cycling variables repeat. period.c finds
 * it, and unroll_periods.c unrolls the loop by it. */
#ifndef VECTORIZE_TRANSFORM_PERIOD_H
#define VECTORIZE_TRANSFORM_PERIOD_H

#include "vectorize/transform/transform.h"

/* `factor * unknown + constant`, in its low 32 bits at least. No number in it is negative. */
typedef struct {
    IrValue *unknown; /* as it is in the first iteration */
    int64_t factor, constant;
} Start;

/* `(origin * divisor + first + step * iteration) / divisor`, or some bits of the remainder. */
typedef struct {
    IrValue *value;
    int64_t first, step, divisor;
    bool is_remainder;
    IrValue *origin; /* an i64; NULL for 0 */
} Division;

typedef struct {
    Transform *t;
    bool has_lead;
    VEC(Division) divisions;
    IrValues cycles; /* phis that are back at their start after each turn */
    unsigned copies;
    Start phase;   /* with a lead: how many iterations the start lies past that of a period */
    IrValue *lead; /* an i64: the iterations up to the next */
} Unroller;

/* Fills `u` in, without a lead if that will do. False if no period repays unrolling. */
bool period_find(Unroller *u, Transform *t);
bool period_has_cycle(const Unroller *u, const IrValue *value);
/* NULL if `value` is none of the divisions. */
const Division *period_division(const Unroller *u, const IrValue *value);
/* The fewest iterations that the unrolled loop takes. */
int64_t period_least_count(const Unroller *u);

#endif
