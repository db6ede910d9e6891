/* What the soak counts. A new figure is a name here, an addition in batch.c, and a few words in
 * tally_print; the jobs' tallies are summed without knowing what is in them. */
#ifndef SOAK_TALLY_H
#define SOAK_TALLY_H

#include "differential/trace.h"
#include "soak/names.h"

typedef enum {
    TALLY_KERNELS,
    TALLY_FAILED,
    TALLY_VECTORISED,
    TALLY_NESTS,
    TALLY_VECTORISED_NESTS,
    TALLY_UNTESTED, /* kernels whose every call was discarded */
    TALLY_CALLS,
    TALLY_OVERLAPPING,                                /* of the calls that were kept */
    TALLY_ENDS,                                       /* and one more for each further TraceEnd */
    TALLY_TRANSFORMED = TALLY_ENDS + TRACE_END_COUNT, /* kernels, for each transformation */
    TALLY_COUNTED = TALLY_TRANSFORMED + MOST_NAMES,   /* kernels that count failed checks */
    TALLY_FAILED_CHECKS,                              /* for each kind */
    TALLY_COUNT = TALLY_FAILED_CHECKS + MOST_NAMES,
} Figure;

typedef struct {
    uint64_t of[TALLY_COUNT];
} Tally;

void tally_add(Tally *total, const Tally *part);

/* One line. */
void tally_print_progress(const Tally *tally, FILE *out);
/* That line and the rest. */
void tally_print(const Tally *tally, FILE *out);

#endif
