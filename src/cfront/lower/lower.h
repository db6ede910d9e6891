/* From the checked tree to the IR. */
#ifndef CFRONT_LOWER_LOWER_H
#define CFRONT_LOWER_LOWER_H

#include "base/options.h"
#include "cfront/tree/tree.h"

/* Adds what the unit exports to the module, and whatever that uses. Fails with the unit's
 * faults and those of the symbols that are needed, if there are any. */
void lower_unit(IrModule *module, const Unit *unit, FpMode fp);

/* Fails with them all, in the order of the source. */
_Noreturn void lower_report(Arena *arena, Faults faults);

#endif
