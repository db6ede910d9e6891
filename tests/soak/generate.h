/* Random kernels full of reductions, free of undefined behaviour. */
#ifndef SOAK_GENERATE_H
#define SOAK_GENERATE_H

#include "differential/kernel.h"

/* With `regrouped`, its float sums and products are exact in any order. */
Kernel kernel_generate(Arena *arena, uint64_t seed, bool regrouped);
/* The same for scans, compaction and grouped reductions. */
Kernel kernel_generate_carried(Arena *arena, uint64_t seed, bool regrouped);

#endif
