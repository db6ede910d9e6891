/* Runs builds of one kernel on the same arguments, with unmapped pages next to the buffers. */
#ifndef DIFFERENTIAL_RIG_H
#define DIFFERENTIAL_RIG_H

#include "differential/kernel.h"

#include <foldjit.h>

enum { RIG_MAX_BYTES = 1 << 26 };

typedef struct Rig Rig;

typedef struct {
    const char *options;
    fj_function code;
} Build;

typedef enum { PLACE_AT_END, PLACE_AT_START, PLACE_ANYWHERE, PLACE_COUNT } Placement;

typedef struct {
    const Kernel *kernel;
    fj_function reference;
    const Build *builds;
    unsigned build_count;
} Contest;

/* Takes over the signals of faults, and lasts until the process ends. One to a process. */
Rig *rig_new(void);

/* Runs all on arguments made from `seed`. If a build faults, hangs or writes other than the
 * reference does, describes that to `out` and returns false. */
bool rig_compare(Rig *rig, const Contest *contest, size_t size, Placement placement, uint64_t seed,
                 FILE *out);

#endif
