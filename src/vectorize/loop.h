/* Vector code for a loop. It goes ahead of the loop, which stays for whatever it does not do. */
#ifndef VECTORIZE_LOOP_H
#define VECTORIZE_LOOP_H

#include "vectorize/body.h"
#include "vectorize/flow.h"

void loop_vectorize(const Body *body);

/* What the parts of that share. Iterations are numbered from 0, as i64s. */
typedef struct {
    const Body *body;
    IrBuilder b;
    Frame origin;
    Join scalar; /* runs the loop from its start */
} LoopEmitter;

/* count.c */
/* How many iterations the counter allows, at least 1. Jumps to `scalar` where it cannot tell. */
IrValue *loop_count(IrBuilder *b, Frame *origin, Join *scalar);
/* These jump to `scalar` if, within `count` iterations, something does that must not. */
void loop_check_wraps(LoopEmitter *e, IrValue *count);
void loop_check_overlaps(LoopEmitter *e, IrValue *count);

/* sweep.c: does the iterations from `begin` to `end`, at least one, and folds the accumulators as
 * body_fold does. `values` are the recurrences' before them. */
void loop_sweep(LoopEmitter *e, IrValue *begin, IrValue *end, IrValue *const *values,
                Total *totals);
/* How many iterations before `iteration` the step that is aligned in memory begins. */
IrValue *loop_misalignment(LoopEmitter *e, IrValue *iteration);

/* search.c */
/* The first or last iteration from `begin` to `end` for which `test` holds. Jumps to `missing` with
 * `values` if there is none. */
IrValue *loop_search(LoopEmitter *e, Node *test, IrValue *begin, IrValue *end, bool last,
                     Join *missing, IrValue *const *values);
/* How many of the first `count` iterations are sure not to leave early. */
IrValue *loop_search_exits(LoopEmitter *e, IrValue *count);

#endif
