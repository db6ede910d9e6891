/* Checks at run time for straight-line code on pointers that may overlap. */
#ifndef VECTORIZE_BLOCK_VERSION_H
#define VECTORIZE_BLOCK_VERSION_H

#include "ir/ir.h"
#include "opt/schedule.h"

extern const char SINK_STORES[];

/* Outside loops, puts runs of stores off until after the loads among them, behind a check that they
 * do not overlap. A cold copy stays for when they do. Returns whether it changed the function. */
bool version_blocks(IrFunction *function, Schedule *schedule);

#endif
