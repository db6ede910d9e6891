/* Vector code for the trees and stores of one block. */
#ifndef VECTORIZE_BLOCK_PACK_H
#define VECTORIZE_BLOCK_PACK_H

#include "vectorize/lanes/fold.h"

/* Trees, and runs of stores to neighbouring elements, that are vectorised in one place. */
typedef struct {
    VEC(const Reduction *) trees;
    VEC(IrValues) runs; /* the last first, and each by rising address */
    IrValues stores;    /* of all the runs */
    IrValue *place;     /* the last of the roots and stores */
    IrValues users;     /* of its roots, before that place; in their order */
} Pack;

typedef struct {
    IrValue *value;
    IrValue *redo; /* when this holds, the scalar code must give the value instead; may be NULL */
} Outcome;

/* Fills in a zeroed outcome for each tree. False if some tree or run has nothing to widen. */
bool pack_emit(Graph *graph, const Pack *pack, IrBuilder *b, Outcome *outcomes);

/* cut.c: a survey in which the graph under the pack is cut into layers. NULL if they would be too
 * small, or if the graph has more than `most_values`. */
Survey *cut_into_layers(const Survey *survey, const Pack *pack, CutRule rule, uint32_t most_values);

typedef VEC(Chunk) Chunks;

/* layout.c: chunks of at most `lanes` in which each of `size` elements is on once. Those of one
 * `row` stay together. */
Chunks layout_chunks(Graph *graph, IrBuilder *b, unsigned size, unsigned row, unsigned lanes);

/* position.c: the keys of a position as a group, or the conditions of a match. */
Group position_group(Graph *graph, const Reduction *tree);
/* `best` is the fold of that group, for a position. */
IrValue *position_emit(Graph *graph, IrBuilder *b, const Reduction *tree, const Group *group,
                       IrValue *best);

/* runs.c: the runs of stores in `block` that can each be put off until its last. */
StoreGroups runs_find(const Survey *survey, const IrBlock *block);
IrValue *run_last(const Survey *survey, const IrValues *run);
/* Whether the run can be put off further, until just before `place`. The stores in `later` are
 * put off too, and will still follow it. */
bool run_can_wait(const Survey *survey, const IrValues *run, const IrValue *place,
                  const IrValues *later);

#endif
