/* The real memory for a call that has been traced. Only the pages that the reference touched are
 * mapped, and most arrays are moved so that what it touched ends or starts at the edge of one. */
#ifndef DIFFERENTIAL_PAGES_H
#define DIFFERENTIAL_PAGES_H

#include "differential/trace.h"

typedef struct Pages Pages;

/* Lasts until the process ends. */
Pages *pages_new(void);

/* False, with nothing mapped, if the trace needs too many. */
bool pages_map(Pages *pages, const Call *call, const Trace *trace, Random *random);
void pages_unmap(Pages *pages);

/* Where each owner's element 0 is. */
const intptr_t *pages_origins(const Pages *pages);

/* Puts back what they held before the call. */
void pages_reset(const Pages *pages);

/* Whether every byte is as the reference left it. If not, starts a line about that in `out`. */
bool pages_match(const Pages *pages, FILE *out);

#endif
