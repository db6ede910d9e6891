/* C source to IR. */
#ifndef CFRONT_CFRONT_H
#define CFRONT_CFRONT_H

#include "base/options.h"
#include "ir/ir.h"

#include <stdio.h>

/* Fails with a place, through the arena's diagnostics. Locals are stack slots until they are
 * promoted. If `header` is not NULL, a C header for the exported functions is written to it. */
IrModule *cfront_compile(Arena *arena, Arena *scratch, const SourceFile *source,
                         const Options *options, FILE *header);

#endif
