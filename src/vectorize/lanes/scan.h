/* What the kinds of scan share. The `in` of a NODE_SCAN are its term and its factor; or its move
 * and its bounds; or, where its `predicate` is set, the terms of all the members of its system. */
#ifndef VECTORIZE_LANES_SCAN_H
#define VECTORIZE_LANES_SCAN_H

#include "vectorize/lanes/widen.h"

enum { MOST_ROUNDS = 6 };

typedef struct {
    IrBuilder *b;
    const ScanForm *scan;
    const Target *target;
    IrType type; /* of a register */
} Scanner;

/* One round, in which some lanes take in an earlier one. */
typedef struct {
    int picks[MAX_LANES]; /* a lane that takes in nothing picks itself */
    uint64_t takers;
} Round;

/* running.c */
/* The values of `r`, which has a scan, after each iteration. */
Node *graph_scan_of(Graph *graph, const Reduction *r);
Node *scan_formula(Graph *graph, const Formula *formula, IrType type);

/* scan.c */
/* A scalar of the phi's type as one of the scan's, or the other way round. */
IrValue *scan_cast(IrBuilder *b, IrType type, IrValue *x);
/* The upper half of each run of `2 * by` lanes takes in the last of the lower half. Or, with
 * `shifts`, each lane takes in the one `by` before it in its block, which needs no blend. */
Round scan_round(const Scanner *s, unsigned by, bool shifts);
/* What each lane takes in; `fill`, unless that is NULL, for those that take nothing. */
IrValue *scan_taken(const Scanner *s, const Round *round, IrValue *x, IrValue *fill);
IrValue *scan_number(const Scanner *s, int value);
IrValue *scan_multiply(const Scanner *s, IrValue *x, IrValue *y);
IrValue *scan_multiply_add(const Scanner *s, IrValue *x, IrValue *y, IrValue *z);
/* In every lane. */
IrValue *scan_last_lane(const Scanner *s, IrValue *x);
/* The `lanes` from `index * lanes` on. */
IrValue *scan_piece(IrBuilder *b, IrValue *x, unsigned index, unsigned lanes);

/* system.c */
IrValue *widen_system(Chunk *chunk, const Node *node);
/* Whether the compiler can work out the powers of the system's matrix. */
bool system_is_constant(Graph *graph, const ScanForm *scan);

/* bounded.c */
IrValue *widen_bounded(Chunk *chunk, const Node *node, Carried *carried);

/* replay.c */
/* A mask with at least the lanes in which a value is not finite; NULL for integers. */
IrValue *scan_not_finite(IrBuilder *b, IrValue *const *values, unsigned count);
/* Completes a chunk whose lanes were not masked. It is done again in the source's order if a lane
 * of the mask `doubts`, which may be NULL, is on. Both arrays are by member. */
void scan_settle(Chunk *chunk, const ScanForm *scan, Carried *const *carried, IrValue **values,
                 IrValue *doubts);

#endif
