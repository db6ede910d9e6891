/* What the parts of the benchmark share. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "base/protocol.h"
#include "kernel.h"

#include <foldjit.h>

typedef struct {
    Arena *arena;
    const char *folder;  /* for what is built; removed at the end */
    unsigned file_count; /* in that folder */
    Strings peers;       /* the compilers to compare with */
    VEC(Kernel) kernels;
} Bench;

typedef VEC(double) Samples;

/* Seconds on the monotonic clock. */
double bench_now(void);
/* Both need a sample. The first one sorts them. */
double bench_median(Samples *samples);
double bench_geomean(const Samples *samples);

/* A path in the folder that has not been used. */
const char *bench_new_path(Bench *bench, const char *suffix);

/* Runs a program without a shell, and returns its output; NULL if it failed or is not there. Its
 * arguments are the words of `command`, then the other strings, which end in NULL. */
const char *bench_run(Bench *bench, const char *command, ...) __attribute__((sentinel));

/* Fails if the kernel does not compile. */
fj_module *bench_compile(Arena *arena, fj_engine *engine, const Kernel *kernel);

/* Checks and times each kernel, and prints the table. False if foldjit gave a wrong answer. */
bool speed_report(Bench *bench, bool check_only);

#endif
