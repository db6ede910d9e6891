/* The dominator tree and reverse postorder of a function, valid until its branches change. */
#ifndef IR_DOMINATORS_H
#define IR_DOMINATORS_H

#include "ir/ir.h"

typedef struct {
    IrBlock *parent;       /* the immediate dominator; NULL for the entry and unreachable blocks */
    IrBlocks children;     /* in reverse postorder */
    uint32_t position;     /* in `order` */
    uint32_t first, count; /* the subtree's span in a preorder walk; count is 0 if unreachable */
} IrDominatorNode;

typedef struct {
    IrBlocks order;         /* the reachable blocks, in reverse postorder */
    IrDominatorNode *nodes; /* by block id */
} IrDominators;

/* Calls ir_find_preds. The result lives in `arena`. */
IrDominators ir_find_dominators(Arena *arena, IrFunction *function);

/* Mends the phis too. `tree` stays valid. */
void ir_remove_unreachable(IrFunction *function, const IrDominators *tree);

static inline bool ir_is_reachable(const IrDominators *tree, const IrBlock *block)
{
    return tree->nodes[block->id].count > 0;
}

/* A reachable block dominates itself. False if either block is unreachable. */
static inline bool ir_dominates(const IrDominators *tree, const IrBlock *above,
                                const IrBlock *below)
{
    const IrDominatorNode *top = &tree->nodes[above->id];
    return ir_is_reachable(tree, below) && tree->nodes[below->id].first - top->first < top->count;
}

#endif
