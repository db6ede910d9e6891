/* Plans as text. */
#ifndef PLAN_INSPECT_H
#define PLAN_INSPECT_H

#include "plan/planner.h"
#include "vectorize/loop/body.h"

/* The lines that tell how the loop is cut into steps, and what is checked beforehand. */
const char *inspect_loop(Arena *arena, const Body *body);

/* loops.c: NULL if the loop has none. */
LoopPlan *plan_of_loop(const Planner *planner, const Loop *loop);

#endif
