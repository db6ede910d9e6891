/* Running a block's instructions although its condition may not hold. */
#ifndef OPT_SPECULATE_H
#define OPT_SPECULATE_H

#include "opt/edit.h"

#define SPECULATE_NEVER 1000000U

typedef struct Speculator Speculator;

/* With `may_guard`, what is unsafe as it stands gets a mask or a harmless divisor. */
Speculator *speculate_new(IrFunction *function, const IrDominators *tree, bool may_guard);

/* Notes what `head` accesses, and makes it the block that code moves to. Call it for the blocks in
 * preorder. */
void speculate_enter(Speculator *s, IrBlock *head);

/* The cost of running `block` in the head, or SPECULATE_NEVER. `instead` runs whenever `block` does
 * not, and `afterwards` follows both; either may be NULL. */
unsigned speculate_cost(Speculator *s, const IrBlock *block, const IrBlock *instead,
                        const IrBlock *afterwards);

/* Moves all but the terminator of `block`, whose cost was just asked, to the end of the head, where
 * it has an effect only if `condition` holds. */
void speculate_block(Speculator *s, IrBlock *block, IrValue *condition);

/* For the two arms of the head's branch, before speculate_block: a function of math.h that both
 * call is called once, in the head, on the arguments that the condition picks. */
void speculate_shared_calls(Speculator *s, IrBlock *then, IrBlock *otherwise);

#endif
