/* OpenBLAS and NumPy, for the kernels whose check lines name their operation in them. */
#ifndef BENCH_LIBRARIES_H
#define BENCH_LIBRARIES_H

#include "race.h"

/* Each is NULL if it is missing. */
typedef struct {
    void *openblas;
    const char *python;
} Libraries;

/* Prints the version of each, or that it is skipped. */
Libraries libraries_find(Bench *bench);
void *libraries_find_openblas(Bench *bench);

bool libraries_have(const Kernel *kernel);

/* OpenBLAS's function with the kernel's signature, or NULL. */
Code libraries_openblas(const Libraries *libraries, const Kernel *kernel);

/* For one call on arrays like those that the race has now; NAN if NumPy cannot be timed. */
double libraries_numpy_seconds(const Libraries *libraries, const Race *race);

#endif
