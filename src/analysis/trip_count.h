/* Constant trip counts, found by running a loop's counters. */
#ifndef ANALYSIS_TRIP_COUNT_H
#define ANALYSIS_TRIP_COUNT_H

#include "analysis/loops.h"

typedef struct {
    uint32_t count; /* how often the header runs, unless another exit is taken; 0 if unknown */
    IrBlock *test;  /* the block that leaves the loop the last time, and never before */
} TripCount;

/* The loop must have a preheader and a latch. A count above `limit` is unknown. */
TripCount trip_count_find(const Loop *loop, uint32_t limit);

/* Whether the loop has an exit that depends on a counter of `outer`, and otherwise only on
 * constants and counters that start from them. */
bool trip_count_is_fixed_by(const Loop *loop, const Loop *outer);

#endif
