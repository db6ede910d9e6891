/* Vector code for a loop. It goes ahead of the loop, which stays for whatever it does not do. */
#ifndef VECTORIZE_LOOP_LOOP_H
#define VECTORIZE_LOOP_LOOP_H

#include "vectorize/loop/body.h"
#include "vectorize/loop/checks.h"

/* Analyses the loop and cuts it by the plan. False if that is not legal, even with `predicates`. */
bool loop_prepare(Body *body, Survey *survey, const Loop *loop, const Plan *plan, Attempt *attempt,
                  Predicates *predicates);
void loop_vectorize(const Body *body, Predicates predicates);

/* What the parts of that share. Iterations are numbered from 0, as i64s. */
typedef struct {
    const Body *body;
    IrBuilder b;
    Checks checks;
    uint32_t old_blocks; /* the ids of those that were there before */
    IrValues kept;       /* slots that hold the accumulators from one run of the loop to the next */
    IrValue **handed_on; /* what the last sweep has left of the body's `previous` */
    Join scalar;         /* runs the loop from its start */
} LoopEmitter;

/* sweep.c */
/* Does the iterations from `begin` to `end`, at least one, and gives totals as body_totals does.
 * `values` are the recurrences' before them. */
Total *loop_sweep(LoopEmitter *e, IrValue *begin, IrValue *end, IrValue *const *values);
/* The row that a lane of `outer` does, as an i64. The lanes that do not run repeat the last. */
IrValue *loop_row_of_lane(IrBuilder *b, const Chunk *outer, unsigned lane);
/* The same as loop_sweep for an inner loop, with a count and a set of accumulators for each lane of
 * `outer`. In a rehearsal, whose counts are NULL, it does what one step at the target's full width
 * would. */
void loop_sweep_rows(const Body *body, const Chunk *outer, IrValue *const *counts,
                     unsigned shortest, State *state);
/* How many iterations before the frame's the step that is aligned in memory begins. */
IrValue *loop_misalignment(const Body *body, Frame *frame);

/* keep.c: whether the loop only adds to what the loop around it accumulates. If so, the second sets
 * `kept` and puts the fold after that one. */
bool loop_keeps_accumulators(const Body *body);
void loop_keep_accumulators(LoopEmitter *e);

/* search.c */
/* The first or last iteration from `begin` to `end` for which `test` holds. Jumps to `missing` with
 * `values` if there is none. */
IrValue *loop_search(LoopEmitter *e, Node *test, IrValue *begin, IrValue *end, bool last,
                     Join *missing, IrValue *const *values);
/* Where the loads of the exits leave the pages that they read in iteration `first`, or `end`. */
IrValue *loop_end_of_pages(LoopEmitter *e, IrValue *first, IrValue *end);
/* How many of the first `count` iterations are sure not to leave early. */
IrValue *loop_search_exits(LoopEmitter *e, IrValue *count);

#endif
