/* Loops that become simpler once a test has passed at run time, or once they may stop early. */
#ifndef VECTORIZE_LOOP_VERSION_H
#define VECTORIZE_LOOP_VERSION_H

#include "ir/clone.h"
#include "vectorize/lanes/flow.h"
#include "vectorize/lanes/survey.h"

/* Reshapes such loops of a function in canonical form. Returns whether it changed anything; the
 * function must then be made canonical again. */
bool version_loops(IrFunction *function);

/* A loop that is being changed. Until version_end, what is used after it goes through slots. */
typedef struct {
    Survey *survey;
    const Loop *loop;
    IrValues slots;
    IrClone clone; /* to the copy */
    Join fallback; /* leads to the copy, which is cold and stays as the loop was */
    IrBuilder b;   /* for the tests */
} Version;

Version version_begin(Survey *survey, const Loop *loop);
/* The tests have passed. */
void version_end(Version *version);

/* The branch that skips a nest's inner loop, if its condition is the same in every turn. */
IrValue *version_inner_guard(const Loop *loop);

/* cells.c, interchange.c and latch.c: each returns whether it changed the loop. */
bool version_cells(Survey *survey, const Loop *loop);
bool version_interchange(Survey *survey, const Loop *loop);
bool version_latch(Survey *survey, const Loop *loop);

/* cells.c: a load and a store of a cell that is kept in `now`. `condition` is NULL for always. */
IrValue *cell_loaded(IrBuilder *b, IrValue *now, IrValue *condition);
IrValue *cell_after_store(IrBuilder *b, IrValue *now, IrValue *stored, IrValue *condition);
/* With `first`, which is for a cell that the source may never write, only a change is stored. */
void cell_write_back(IrBuilder *b, IrValue *pointer, IrValue *last, IrValue *first);

#endif
