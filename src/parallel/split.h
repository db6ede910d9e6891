/* A function that is one reduction loop, seen as parts that can be merged. */
#ifndef PARALLEL_SPLIT_H
#define PARALLEL_SPLIT_H

#include "reduce/recurrence.h"

/* One value of the state that stands for a range of iterations. */
typedef struct Slot {
    IrValue *phi, *start, *update;
    int64_t offset;
    const Reduction *reduction; /* NULL for a `taken`, which is merged by `or` */
    /* For a Summary. Either may be NULL; the second is odd once the search has succeeded. */
    const struct Slot *best, *taken;
} Slot;

typedef struct {
    IrFunction *function; /* a copy in canonical form, which the module does not list */
    const Loop *loop;
    IrBlock *exit;
    Inductions *inductions;
    IrValue *counted;  /* the phi that the latch tests, before or after its step */
    bool *before_loop; /* by block id: whether the loop can follow */
    VEC(Slot *) slots;
    uint64_t size;
} Split;

/* Fails, at the place in the way, if the function is anything else. Uses the scratch arena. */
Split split_function(IrFunction *function);

#endif
