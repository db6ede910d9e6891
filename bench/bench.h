/* What the parts of the benchmark share. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "base/protocol.h"
#include "measure/clock.h"
#include "measure/harness.h"
#include "results.h"

typedef struct {
    Arena *arena;
    const char *folder;  /* for what is built; removed at the end */
    unsigned file_count; /* in that folder */
    const char *target;  /* a value of --target */
    fj_engine *engine;   /* without caches */
    Strings peers;       /* the compilers to compare with */
    size_t largest;      /* the bytes at which a sweep ends; 0 for beyond the last cache */
    json_t *results;     /* a list of rows for each table */
    VEC(Kernel) kernels;
} Bench;

enum { TRIES = 3 }; /* of a compile, of which the fastest counts */

typedef VEC(double) Samples;

/* Both need a sample. The first one sorts them. */
double bench_median(Samples *samples);
double bench_geomean(const Samples *samples);

/* A path in the folder that has not been used. */
const char *bench_new_path(Bench *bench, const char *suffix);

/* Runs a program without a shell, and returns its output; NULL if it failed or is not there. Its
 * arguments are the words of `command`, then the other strings, which end in NULL. */
const char *bench_run(Bench *bench, const char *command, ...) __attribute__((sentinel));

/* Adds a row, which it takes over, to a table of the results. */
void bench_record(Bench *bench, const char *table, json_t *row);

/* Prints a line about what was compared or skipped, and keeps it in the results. */
void bench_note(Bench *bench, const char *format, ...) PRINTF_LIKE(2, 3);

/* Tells standard error that a part has come to one of the kernels. */
void bench_progress(const Bench *bench, const char *part, const Kernel *kernel);

/* The function of a C file that has the file's name. */
Kernel bench_read_kernel(Arena *arena, const char *path);
/* The same, with `source` in place of the file's text. */
Kernel bench_kernel_of(Arena *arena, const char *path, const char *source);

/* Fails if the kernel does not compile. `words` has more options, or is NULL. */
fj_module *bench_compile(Arena *arena, fj_engine *engine, const Kernel *kernel, const char *words);

/* Compiles ever longer sums, and prints the table. It must come before any other part, whose memory
 * it would count. */
void growth_report(Bench *bench);

/* Checks and times each kernel, and prints the table. False if foldjit gave a wrong answer. */
bool speed_report(Bench *bench, bool check_only);

/* Sums up the kernels that speed_report has timed, if any, in the tables that the docs show. */
void summary_report(Bench *bench);

/* Times the kernels that a library has too, or `all` loops, at every size, and prints the table.
 * False if foldjit gave a wrong answer. */
bool sweep_report(Bench *bench, bool all);
/* Whether the kernel is a matrix product, which has a table of its own in place of a sweep. */
bool products_has(const Kernel *kernel);
bool products_report(Bench *bench);

/* Times one kernel through each way in, and prints the table. False if any gave a wrong answer. */
bool ways_report(Bench *bench);

/* Times every plan that the options can force against the one that the cost model chose, and prints
 * the table. False if any gave a wrong answer. */
bool regret_report(Bench *bench);

/* Times each way of getting the kernels' code, and prints the table. */
void latency_report(Bench *bench);
/* The part of that which needs a new process: prints the seconds for a hit in the disk cache. */
void latency_print_hit(Arena *arena, const char *cache_dir, const Kernel *kernel);

#endif
