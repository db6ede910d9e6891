/* If-conversion of any region with one way in, one way out and no cycle. */
#ifndef OPT_REGION_H
#define OPT_REGION_H

#include "ir/ir.h"

/* Makes one block of each such region that is small enough, with guarded accesses. Returns whether
 * there was any. */
bool region_convert(IrFunction *function);

#endif
