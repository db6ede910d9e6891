/* --mergeable: exports the parts of a function that is one reduction loop. */
#ifndef PARALLEL_MERGEABLE_H
#define PARALLEL_MERGEABLE_H

#include "ir/ir.h"

/* Helpers must have been inlined. Fails if there is no such function or it cannot be split. */
void mergeable_export(IrModule *module, const char *name);

#endif
