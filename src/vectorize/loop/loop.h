/* Vector code for a loop. It goes ahead of the loop, which stays for whatever it does not do. */
#ifndef VECTORIZE_LOOP_LOOP_H
#define VECTORIZE_LOOP_LOOP_H

#include "vectorize/lanes/flow.h"
#include "vectorize/loop/body.h"

void loop_vectorize(const Body *body);

/* What the parts of that share. Iterations are numbered from 0, as i64s. */
typedef struct {
    const Body *body;
    IrBuilder b;
    Frame origin;
    uint32_t old_blocks; /* the ids of those that were there before */
    IrValues kept;       /* slots that hold the accumulators from one run of the loop to the next */
    Join scalar;         /* runs the loop from its start */
} LoopEmitter;

/* The recurrence's value, given that before some iterations and their folded total. All three
 * may be vectors. */
IrValue *loop_value_after(IrBuilder *b, const Recurrence *r, IrValue *before, const Total *total);

/* count.c */
/* How many iterations the counter allows, at least 1. Jumps to `scalar` where it cannot tell. */
IrValue *loop_count(IrBuilder *b, Frame *origin, Join *scalar);
/* These jump to `scalar` if, within `count` iterations, something does that must not. */
void loop_check_wraps(IrBuilder *b, Frame *origin, IrValue *count, Join *scalar);
void loop_check_overlaps(LoopEmitter *e, IrValue *count);

/* The first byte of some memory and the one after its last, as integers. */
typedef struct {
    IrValue *ends[2];
} Extent;

Extent extent_at(IrBuilder *b, IrValue *pointer, int64_t bytes);
/* All that `extent` covers in `count` iterations. */
Extent extent_over(Frame *origin, IrBuilder *b, Extent extent, Step step, IrValue *count);
IrValue *extents_meet(IrBuilder *b, Extent x, Extent y);

/* sweep.c */
/* Does the iterations from `begin` to `end`, at least one, and gives totals as body_totals does.
 * `values` are the recurrences' before them. */
void loop_sweep(LoopEmitter *e, IrValue *begin, IrValue *end, IrValue *const *values,
                Total *totals);
/* The same for an inner loop, in each lane of `outer`; the totals come row after row. With no
 * `count`, it does what one step at the target's full width would. */
Total *loop_sweep_rows(const Body *body, const Chunk *outer, IrValue *count);
/* How many iterations before the frame's the step that is aligned in memory begins. */
IrValue *loop_misalignment(const Body *body, Frame *frame);

/* keep.c: if the loop only adds to what the loop around it accumulates, sets `kept` and puts the
 * fold after that one. */
void loop_keep_accumulators(LoopEmitter *e);

/* search.c */
/* The first or last iteration from `begin` to `end` for which `test` holds. Jumps to `missing` with
 * `values` if there is none. */
IrValue *loop_search(LoopEmitter *e, Node *test, IrValue *begin, IrValue *end, bool last,
                     Join *missing, IrValue *const *values);
/* How many of the first `count` iterations are sure not to leave early. */
IrValue *loop_search_exits(LoopEmitter *e, IrValue *count);

#endif
