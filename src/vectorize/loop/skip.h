/* Loops that select by a rule that is no known kind, such as the second least element. */
#ifndef VECTORIZE_LOOP_SKIP_H
#define VECTORIZE_LOOP_SKIP_H

#include "reduce/recurrence.h"

/* Gives the loop a search for the next iteration that may change anything, and returns the header
 * of that new loop. NULL, with nothing done, unless a change takes a comparison with the past. */
IrBlock *skip_quiet_iterations(const Recurrences *recurrences);

#endif
