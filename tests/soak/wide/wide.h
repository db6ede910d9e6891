/* The wide generator writes the C that numeric programmers write, with no regard for what foldjit
 * can vectorise or for whether a call is defined. The traced rig sorts that out. */
#ifndef SOAK_WIDE_WIDE_H
#define SOAK_WIDE_WIDE_H

#include "differential/kernel.h"
#include "soak/mode.h"

/* With `exact_sums`, the floats are such that most sums are exact in any order. */
Kernel wide_generate(Arena *arena, uint64_t seed, Mode mode);

#endif
