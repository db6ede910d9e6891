/* Runs builds of a traced kernel against its reference. Unlike the kernels of rig.h, it need not
 * say what it reads, nor be defined for all arguments: the reference finds both out. */
#ifndef DIFFERENTIAL_TRACED_RIG_H
#define DIFFERENTIAL_TRACED_RIG_H

#include "differential/rig.h"
#include "differential/trace.h"

typedef struct TracedRig TracedRig;

typedef struct {
    TraceEnd end; /* the builds were called only if this is TRACE_DEFINED */
    bool overlaps, failed;
} Outcome;

/* As rig_new. */
TracedRig *traced_rig_new(void);

/* Runs all on arguments made from `seed`. If a build faults, hangs or writes other than the
 * reference does, describes that to `out`. */
Outcome traced_rig_compare(TracedRig *rig, const Contest *contest, CallLimits limits, uint64_t seed,
                           FILE *out);

#endif
