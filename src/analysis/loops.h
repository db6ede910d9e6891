/* Natural loops, valid until the function's branches change. A cycle with two ways in is none. */
#ifndef ANALYSIS_LOOPS_H
#define ANALYSIS_LOOPS_H

#include "ir/dominators.h"

typedef struct Loop Loop;
typedef VEC(Loop *) LoopList;

struct Loop {
    IrBlock *header;
    IrBlock *latch;     /* the one block that branches back; NULL if there are several */
    IrBlock *preheader; /* the one way in, if that block leads nowhere else; or NULL */
    IrBlocks blocks;    /* in reverse postorder, those of inner loops too */
    Loop *parent;
    LoopList children;
    const struct Loops *forest;
};

typedef struct Loops {
    IrDominators dominators;
    LoopList all;         /* a loop comes before the loops around it */
    Loop **innermost;     /* by block id; NULL outside loops */
    uint32_t block_count; /* blocks made later are in no loop */
} Loops;

typedef struct {
    IrBlock *from, *to;
} LoopExit;
typedef VEC(LoopExit) LoopExits;

/* Calls ir_find_preds. The result lives in `arena`. */
Loops *loop_find(Arena *arena, IrFunction *function);

/* Whether the function has a cycle with two ways in. */
bool loops_are_irreducible(const Loops *loops);

/* The innermost loop around `block`, or NULL. */
Loop *loop_of(const Loops *loops, const IrBlock *block);
bool loop_contains(const Loop *loop, const IrBlock *block);

/* Whether `value` is defined outside the loop. */
static inline bool loop_is_invariant(const Loop *loop, const IrValue *value)
{
    return !value->block || !loop_contains(loop, value->block);
}

/* Whether `block` ends in a two-way branch with exactly one way out of the loop. */
bool loop_is_exit_test(const Loop *loop, const IrBlock *block);

/* Whether anything that the loop computes is used outside it. */
bool loop_hands_on(const Loop *loop);

/* The edges that leave the loop, in the order of its blocks. */
LoopExits loop_exits(Arena *arena, const Loop *loop);

#endif
