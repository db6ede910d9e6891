/* A new loop round the root, in each turn of which that runs a piece of its iterations. */
#ifndef VECTORIZE_TRANSFORM_PIECES_H
#define VECTORIZE_TRANSFORM_PIECES_H

#include "vectorize/transform/transform.h"

/* Its state is the number of the root's next iteration, and then the phis that have no step. */
typedef struct {
    Transform *t;
    IrBlock *exit;
    IrValues carried;
    Join top, next;
} Pieces;

/* In place of transform_version. The root must leave only by its counter. */
bool pieces_version(Pieces *pieces, Transform *t);
/* Begins a turn at the transformation's builder, and returns the number of its first iteration. */
IrValue *pieces_begin(Pieces *pieces);
/* Goes from `b` into the root as `clone` has it, which used to be entered from `old_entry`. */
void pieces_enter(const Pieces *pieces, IrBuilder *b, const IrClone *clone, IrBlock *old_entry);
/* The state after an iteration of that, or with NULL of the root itself, with `number` as the next.
 */
IrValue **pieces_state(const Pieces *pieces, const IrClone *clone, IrValue *number);
/* Runs `length` iterations of the root itself, and ends the turn with `state`. Returns the phi that
 * counts them. */
IrValue *pieces_run_root(Pieces *pieces, IrValue *length, IrValue *const *state);
/* In place of transform_finish. The turns end at iteration `all`, and are priced as so many. */
void pieces_finish(Pieces *pieces, IrValue *all, unsigned turns);

#endif
