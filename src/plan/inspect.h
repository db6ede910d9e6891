/* Plans as text. */
#ifndef PLAN_INSPECT_H
#define PLAN_INSPECT_H

#include "plan/planner.h"
#include "vectorize/loop/tile.h"

/* The lines that tell how the loop is cut into steps, and what is checked beforehand. */
const char *inspect_loop(Arena *arena, const Body *body);
const char *inspect_tile(Arena *arena, const Tile *tile);

/* loops.c: NULL if the loop has none. */
LoopPlan *plan_of_loop(const Planner *planner, const Loop *loop);

#endif
