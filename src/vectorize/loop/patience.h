/* Scalar code for the first iterations of a search that is likely to be short. */
#ifndef VECTORIZE_LOOP_PATIENCE_H
#define VECTORIZE_LOOP_PATIENCE_H

#include "analysis/loops.h"

/* The loop keeps its header, and gets a new preheader. */
void loop_begin_in_scalar(const Loop *loop, unsigned iterations);

#endif
