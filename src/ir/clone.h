/* Copies of blocks and of whole functions. */
#ifndef IR_CLONE_H
#define IR_CLONE_H

#include "ir/ir.h"

/* What stands for each original. Set `from` and `to`, which may be the same, and zero the rest.
 * The map lives in the module's scratch arena. */
typedef struct {
    IrFunction *from, *to;
    Map copies;
} IrClone;

/* Makes the copies use `copy` for `original`, which is defined outside the copied blocks. */
void ir_clone_set(IrClone *clone, const IrValue *original, IrValue *copy);

/* The latest copy of `value`. One that was not copied stands for itself. */
IrValue *ir_cloned(const IrClone *clone, IrValue *value);
IrBlock *ir_cloned_block(const IrClone *clone, IrBlock *block);

/* Makes the instructions of `block` use the copies of their operands. */
void ir_clone_redirect(const IrClone *clone, IrBlock *block);

/* Copies `blocks`, in order, to follow `after` (NULL for the end), and returns the last copy.
 * Operands, targets and phi sources refer to the copies where there are any. The caller mends the
 * phis on edges into and out of the copy. */
IrBlock *ir_clone_blocks(IrClone *clone, IrBlocks blocks, IrBlock *after);

/* The blocks of `function` in their order, in the scratch arena. */
IrBlocks ir_list_blocks(const IrFunction *function);

/* A copy that the module does not list, for trying a transformation. */
IrFunction *ir_copy_function(IrFunction *function);
/* Gives `function` the body of `copy`, which must not be used again. */
void ir_move_body(IrFunction *function, IrFunction *copy);
/* Leaves behind all that has been removed from `function`, and gives what is left dense ids. */
void ir_move_into(Arena *arena, IrFunction *function);

#endif
