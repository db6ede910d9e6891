/* A function that is one reduction loop, seen as parts that can be merged. */
#ifndef PARALLEL_SPLIT_H
#define PARALLEL_SPLIT_H

#include "reduce/recurrence.h"

/* One value of the state that stands for a range of iterations. */
typedef struct Field {
    IrValue *phi, *start, *update;
    int64_t offset;
    const Kind *kind; /* combines two of these; NULL if one of the two is picked: */
    /* The later one is picked if its `judge` beats the earlier's by `predicate`, and if its
     * `taken` is odd. Either may be NULL. */
    const struct Field *judge, *taken;
    IrPredicate predicate;
    const Kind *neutral; /* whose neutral value it starts as; NULL for zero */
} Field;

typedef struct {
    IrFunction *function; /* a copy in canonical form, which the module does not list */
    const Loop *loop;
    IrBlock *exit;
    Inductions *inductions;
    IrValue *counted;  /* the phi that the latch tests, before or after its step */
    bool *before_loop; /* by block id: whether the loop can follow */
    VEC(Field *) fields;
    uint64_t size;
} Split;

/* Fails, at the place in the way, if the function is anything else. Uses the scratch arena. */
Split split_function(IrFunction *function);

#endif
