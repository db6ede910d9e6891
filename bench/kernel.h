/* A benchmark kernel: a C file with a function of its own name, and a `// check:` line that says
 * what to call it with. docs/benchmarks.md describes that line. */
#ifndef BENCH_KERNEL_H
#define BENCH_KERNEL_H

#include "base/vec.h"

#include <stdio.h>

typedef struct {
    const char *name, *type; /* of a pointer, the type of its elements */
    bool is_pointer, is_written;
} Parameter;

typedef struct {
    const char *path, *name, *source;
    const char *settings; /* the check line */
    const char *result;   /* the type that it returns */
    VEC(Parameter) parameters;
    bool reassoc;
    double scale;    /* how large a term of a regrouped sum gets; 0 if every bit must be right */
    long least;      /* the smallest n that it accepts */
    VEC(long) sizes; /* to time; one 0 if it has no parameter n */
} Kernel;

Kernel kernel_read(Arena *arena, const char *path);

/* The macros that shim.inc needs. */
void kernel_print_macros(Arena *arena, FILE *out, const Kernel *kernel);

#endif
