/* How the benchmark calls a kernel of any signature: shim.inc, compiled for that kernel. */
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stdbool.h>

typedef void (*Code)(void);

/* Is given one result. `epsilon` is that of its type, and 0 for an integer. */
typedef void Recorder(void *context, long double value, double epsilon);

typedef struct {
    /* Makes the arguments for size `n`, the same ones each time, with a NaN in each array of floats
     * if asked. Returns the length of the longest array. */
    long (*prepare)(long n, bool with_nan);
    void (*repeat)(Code code, long times);
    /* Calls once, and records the return value and each element of the arrays that may change. */
    void (*observe)(Code code, Recorder *record, void *context);
} Shim;

#endif
