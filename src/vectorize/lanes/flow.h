/* Branches and loops in emitted code, with the values that flow along them. */
#ifndef VECTORIZE_LANES_FLOW_H
#define VECTORIZE_LANES_FLOW_H

#include "ir/build.h"

/* A block that several edges lead to, with a phi for each value. */
typedef struct {
    IrBlock *block;
    IrValue **phis; /* NULL until the first edge is made */
    unsigned count;
} Join;

Join join_new(IrBuilder *b, unsigned count);
/* Ends the builder's block with a jump. */
void join_jump(IrBuilder *b, Join *join, IrValue *const *values);
/* Jumps if `condition` is `when`; otherwise building goes on. A NULL condition is never. */
void join_jump_if(IrBuilder *b, IrValue *condition, bool when, Join *join, IrValue *const *values);
/* The same for the edge that leads round a loop. Returns the branch. */
IrValue *flow_repeat_if(IrBuilder *b, IrValue *condition, Join *again, IrValue *const *values);
/* Building goes on in the join's block. Returns its phis. */
IrValue **join_enter(IrBuilder *b, Join *join);
/* The two at once, as at the top of a loop. */
IrValue **join_fall(IrBuilder *b, Join *join, IrValue *const *values);

/* A builder for code that runs here, before whatever `b` goes on to build. */
IrBuilder flow_mark(IrBuilder *b);

static inline IrValue *flow_number(IrBuilder *b, int64_t number)
{
    return ir_const(b->function, IR_I64, (IrBits)number);
}

/* These fold constants. */
IrValue *flow_add(IrBuilder *b, IrValue *x, int64_t y);
IrValue *flow_subtract(IrBuilder *b, IrValue *x, IrValue *y);
/* Signed. */
IrValue *flow_less(IrBuilder *b, IrValue *x, IrValue *y);

#endif
