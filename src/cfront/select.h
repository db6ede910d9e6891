/* What --function does to C source. */
#ifndef CFRONT_SELECT_H
#define CFRONT_SELECT_H

#include "base/options.h"
#include "cfront/tree/tree.h"

/* If the options name functions, these become the only ones that the unit exports and the only
 * symbols that it lists, so that lowering starts from them alone. Fails if one is not defined. */
void select_functions(Arena *arena, Unit *unit, const Options *options);

#endif
