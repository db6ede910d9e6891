/* What the loop passes share. */
#ifndef OPT_LOOP_EDIT_H
#define OPT_LOOP_EDIT_H

#include "analysis/loops.h"
#include "ir/clone.h"

/* Its instructions, with those of the loops within it. */
uint32_t loop_edit_size(const Loop *loop);

/* Gives every loop a preheader and a latch, and sets `*changed` if one lacked either. */
Loops *loop_edit_normalize(IrFunction *function, bool *changed);

/* Copies `blocks`, which start with a loop's header, to run on the edge from `entry` to the header,
 * and puts the copy after `*place`, which it advances. Edges that leave the blocks or return to the
 * header get their phi operands. Other uses outside must have been moved to slots. */
void loop_edit_peel(IrClone *clone, IrBlocks blocks, IrBlock *entry, IrBlock **place);

/* Puts a new block, with just a jump, on the edge by which the latch leaves the loop. */
IrBlock *loop_edit_split_exit(const Loop *loop);

/* A new phi that counts the iterations, from the i64 `first`. */
IrValue *loop_edit_number(const Loop *loop, IrValue *first);
/* The same, and the latch goes round for as long as that is below `end`. */
IrValue *loop_edit_recount(const Loop *loop, IrValue *first, IrValue *end);

/* Copies the loop, all of it cold, and returns the copy's own preheader, which nothing leads to
 * yet. Uses outside the loop must have been moved to slots. */
IrBlock *loop_edit_copy(IrClone *clone, const Loop *loop);

#endif
