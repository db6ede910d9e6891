/* Checks and times one kernel in a process of its own, which a crash or a hang ends alone. */
#ifndef CLI_TRIAL_H
#define CLI_TRIAL_H

#include "measure/harness.h"

typedef struct {
    size_t bytes;
    double seconds, scalar_seconds;
} Timing;

/* One timing for each of the kernel's sizes. Fails if the answers differ, the code crashes, or one
 * call takes longer than `limit_seconds`. */
const Timing *trial_measure(Harness *harness, Code vector, Code scalar, unsigned limit_seconds);

#endif
