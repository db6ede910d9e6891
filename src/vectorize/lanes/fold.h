/* The final fold, from lanes to results. */
#ifndef VECTORIZE_LANES_FOLD_H
#define VECTORIZE_LANES_FOLD_H

#include "vectorize/lanes/term.h"

/* The upper half of `vector` combined with the lower. */
IrValue *fold_halves(IrBuilder *b, IrOp op, IrValue *vector);

/* Each vector holds the lanes of neighbouring results, `run` for each. Returns those results, in
 * order, as one vector of `lanes`. */
IrValue *fold_runs(IrBuilder *b, const Plan *plan, IrOp op, IrValue *const *vectors, unsigned count,
                   unsigned run, unsigned lanes);

/* Replaces each vector, all of one type, by its fold. Upper halves go into lower ones, so that
 * rotating a vector's lanes leaves the bits of its result alone. */
void fold_together(IrBuilder *b, const Plan *plan, IrOp op, IrValue **vectors, unsigned count);

/* An accumulator at its end. */
typedef struct {
    Term term;
    IrValue *value;
    unsigned period; /* float vectors are merged only if they rotate alike */
} Partial;

/* One result in the making. */
typedef struct {
    const Kind *kind;
    IrType type;
    bool from_zero; /* as in a Sum */
    VEC(Partial) partials;
    IrValue *result; /* of all that is scalar so far; NULL for nothing */
    IrValue *second; /* its other part, if it has two */
} Total;

/* total.c */
Total total_of(const Field *field);
/* What the field holds, once its total is folded. */
Held total_held(IrBuilder *b, const Field *field, Total *total);
void total_add(Arena *arena, Total *total, const Term *term, IrValue *accumulator, unsigned period);
/* Combines `value` with the result, as a later operand. */
void total_take(IrBuilder *b, Total *total, IrValue *value);
/* Merges the partials that can be folded as one. With `same_lanes`, none is halved for that. */
void total_merge(IrBuilder *b, Total *total, bool same_lanes);
/* A partial's folded lanes, resized and scaled to go into the result. */
IrValue *total_scale(IrBuilder *b, const Total *total, const Term *term, IrValue *folded);
/* Folds the partials of all the totals into their results, sharing what folds it can. This code has
 * no place in the source, which is how the cost model tells it apart. */
void totals_fold(IrBuilder *b, const Plan *plan, Total *totals, unsigned count);

/* batch.c: a lane of `outer` for each result, from totals that have the same terms and each hold
 * the lanes of as many results. NULL if they have no partials. */
IrValue *batch_fold(Chunk *outer, Total *rows, unsigned count);

#endif
