/* Checks and times builds of one kernel on made-up arguments. */
#ifndef MEASURE_HARNESS_H
#define MEASURE_HARNESS_H

#include "measure/caller.h"

typedef struct {
    const char *name;
    Code code;
    long calls;     /* in one round */
    double seconds; /* for one call, in the best round */
} Entrant;

typedef struct {
    char *start;
    size_t size;
} Mapping;

typedef struct {
    Arena *arena;
    fj_engine *engine;
    const Kernel *kernel;
    Caller caller;
    /* If not NULL, is told before code runs; `code` is NULL for the settings' expressions. */
    void (*announce)(void *listener, long n, Code code);
    void *listener;
    /* The present arguments. Each array has a place for every parameter. */
    long n;
    size_t bytes; /* in all arrays */
    long *lengths;
    double *lows, *highs;
    char **arrays;
    Mapping *mappings;
} Harness;

Harness harness_open(Arena *arena, fj_engine *engine, const Kernel *kernel);
void harness_close(Harness *harness);

/* NULL if the two agree at size `n`, and otherwise how they differ. Each array ends at memory that
 * cannot be touched, so code that overruns one crashes. */
const char *harness_compare_at(Harness *harness, Code code, Code reference, long n);

/* The same at every short length, with and without a NaN, and at the kernel's sizes. */
const char *harness_compare(Harness *harness, Code code, Code reference);

/* Makes the arguments for timing at size `n`. */
void harness_prepare(Harness *harness, long n);

/* Sets each entrant's time for size `n`. For more than two, it may replace the caller's module. */
void harness_time(Harness *harness, Entrant *entrants, size_t count, long n);

#endif
