/* Finishes what the front end leaves of OpenMP: see cfront/regions.h. */
#ifndef PARALLEL_OPENMP_H
#define PARALLEL_OPENMP_H

#include "ir/ir.h"

/* Returns false, having done nothing, for a module without threads or private copies. */
bool parallel_lower_openmp(IrModule *module);

#endif
