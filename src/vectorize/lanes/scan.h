/* What the kinds of scan share. The NODE_SCAN of a member of a system has the order as its
 * `predicate`, and the terms of all the members as its `in`. */
#ifndef VECTORIZE_LANES_SCAN_H
#define VECTORIZE_LANES_SCAN_H

#include "vectorize/lanes/widen.h"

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

/* scan.c */
/* The values of `r`, which has a scan, after each iteration. */
Node *graph_scan_of(Graph *graph, const Reduction *r);
Node *scan_formula(Graph *graph, const Formula *formula, IrType type);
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

/* replay.c: completes a chunk of a linear recurrence, whose lanes were not masked. Both arrays are
 * by member. */
void scan_settle(Chunk *chunk, const ScanForm *scan, Carried *const *carried, IrValue **values);

#endif
