/* Moves blocks to a function of their own. */
#ifndef OPT_OUTLINE_H
#define OPT_OUTLINE_H

#include "ir/ir.h"

/* What the outlining of one function keeps from call to call. */
typedef struct {
    IrFunction *function;
    uint32_t value_count;   /* before anything was moved */
    const bool *is_private; /* then, by the id of a parameter or a slot */
    uint32_t part_count;
} Outliner;

Outliner outline_begin(IrFunction *function);

/* `blocks` are the first of them and all that it dominates, and none leads back to it. Leaves that
 * first block with its phis and a call, which branches to new blocks for the ways out. Does nothing
 * if the call would need too many arguments. */
void outline_blocks(Outliner *outliner, IrBlocks blocks);

#endif
