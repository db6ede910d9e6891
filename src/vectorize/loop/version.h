/* Loops that become simpler once a test has passed at run time, or once they may stop early. */
#ifndef VECTORIZE_LOOP_VERSION_H
#define VECTORIZE_LOOP_VERSION_H

#include "ir/clone.h"
#include "vectorize/lanes/flow.h"
#include "vectorize/lanes/survey.h"

/* Reshapes such loops of a function in canonical form, which it keeps. */
void version_loops(IrFunction *function);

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

/* Each returns whether it changed the loop. The last three are in tidy.c. */
bool version_ahead(Survey *survey, const Loop *loop);
bool version_cells(Survey *survey, const Loop *loop);
bool version_fission(Survey *survey, const Loop *loop);
bool version_interchange(Survey *survey, const Loop *loop);
bool version_latch(Survey *survey, const Loop *loop);
bool version_modular(Survey *survey, const Loop *loop);
bool version_guard(Survey *survey, const Loop *loop);
bool version_indices(Survey *survey, const Loop *loop);
bool version_row_cells(Survey *survey, const Loop *loop);

#endif
