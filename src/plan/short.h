/* Scalar code for the inputs that are too short to repay a function's vector code. */
#ifndef PLAN_SHORT_H
#define PLAN_SHORT_H

#include "plan/planner.h"

/* Whether the vector code is slow to start, and the function small enough to be there twice. */
bool short_path_may_pay(const Planner *planner);
/* Puts a copy of `planner->scalar`, which is in canonical form, ahead of the function if the counts
 * of its loops follow from its parameters. */
void short_path_add(const Planner *planner);

#endif
