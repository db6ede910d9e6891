/* The arguments of one call of a traced kernel. Nothing says how long its arrays are, so each is
 * endless in both directions: a pattern that repeats. */
#ifndef DIFFERENTIAL_CALL_H
#define DIFFERENTIAL_CALL_H

#include "differential/guard.h"
#include "differential/kernel.h"

enum { LONGEST_PATTERN = 4095 };

typedef struct {
    /* The buffer whose memory this one lies in, which is itself unless it is laid over another. */
    unsigned owner;
    ptrdiff_t offset; /* in bytes, from the owner's element 0 */
    size_t pattern_bytes;
    char pattern[LONGEST_PATTERN * sizeof(uint64_t)];
} Array;

typedef struct {
    const Kernel *kernel;
    int64_t scalars[KERNEL_MAX_SCALARS];
    Array arrays[KERNEL_MAX_BUFFERS];
    bool overlaps;
} Call;

typedef struct {
    unsigned longest; /* the greatest count of one loop */
    unsigned steps;   /* and of a whole nest */
    bool tame;        /* small integers, whose sums do not overflow */
} CallLimits;

void call_draw(Call *call, const Kernel *kernel, CallLimits limits, Random *random);

/* What an owner's memory holds before the call, from `position` bytes after its element 0. */
void call_initial_bytes(const Call *call, unsigned owner, int64_t position, char *bytes,
                        size_t count);

/* `origins` has the address of each owner's element 0. */
void call_arguments(const Call *call, const intptr_t origins[KERNEL_MAX_BUFFERS],
                    intptr_t arguments[GUARD_ARGUMENTS]);

#endif
