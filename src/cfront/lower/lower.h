/* From the checked tree to the IR. */
#ifndef CFRONT_LOWER_LOWER_H
#define CFRONT_LOWER_LOWER_H

#include "base/options.h"
#include "cfront/tree/tree.h"

/* Adds what the unit exports to the module, and whatever that uses. */
void lower_unit(IrModule *module, const Unit *unit, FpMode fp);

#endif
