/* The lines of `foldjit explain`. Every tree gets one, and so does every loop of the source that
 * carries a value or updates memory, whatever has become of it. */
#ifndef PLAN_EXPLAIN_H
#define PLAN_EXPLAIN_H

#include "plan/planner.h"
#include "vectorize/loop/model.h"

/* Completes `entry` for one reduction, left scalar because of `refusal` unless it has a width. */
ReportEntry explain_line(const Planner *planner, ReportEntry entry, IrType type, Refusal refusal);
/* Makes a call of libm within `depth` of `value` the reason, if --fp=fast would overcome it. */
void explain_blame_math(const Planner *planner, const IrValue *value, unsigned depth,
                        Refusal *refusal);
/* Adds the lines of a loop, with the costs and the width of `entry`. */
void explain_loop(Planner *planner, const Model *model, ReportEntry entry, Entries *lines);

/* Notes the function's loops while they are as the source has them. */
void explain_begin(Planner *planner);
/* Notes that vector code of `width` does the work of `value`. */
void explain_vectorized(const Planner *planner, const IrValue *value, unsigned width);
void explain_report(const Planner *planner, const Entries *lines);
/* Reports the transformations, and the loops that have no line yet. */
void explain_end(const Planner *planner);

#endif
