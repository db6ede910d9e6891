/* Calls a kernel of any signature, through a few functions that foldjit compiles for it. They
 * follow the kernel's source, so its settings can use its macros and constants. */
#ifndef MEASURE_CALLER_H
#define MEASURE_CALLER_H

#include "measure/kernel.h"

#include <foldjit.h>

typedef fj_function Code;
typedef void (*Repeat)(Code code, char *const *arrays, long times);

/* Each array here has a place for every parameter, of which those of the pointers are used. */
typedef struct {
    fj_module *module;
    /* Evaluates the settings for size `n`. It keeps the scalars for the calls below. */
    void (*settle)(long n, long *lengths, double *lows, double *highs);
    void (*call)(Code code, char *const *arrays, void *result);
    /* Copies of one loop, to give each entrant its own call site: through a shared one, the branch
     * predictor favours some targets, and the same short code can read half as slow again. */
    VEC(Repeat) repeats;
} Caller;

/* Fails on a fault in a setting. The module is for the one who asks to free. */
Caller caller_compile(Arena *arena, fj_engine *engine, const Kernel *kernel, size_t repeat_count);

/* Compiles `source` with the options of the kernel's file, and then those in `words`. Fails if that
 * cannot be done. */
fj_module *caller_compile_source(Arena *arena, fj_engine *engine, const Kernel *kernel,
                                 const char *source, const char *words);

#endif
