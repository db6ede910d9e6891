/* What each kind of reduction is. Nothing outside reduce/ includes this.
 *
 * To add one that is a chain of like steps, write its `link`, `describe` and `finish`, and list it
 * in reduction.c. It then works in trees, loops and nests, and with `merge` in --mergeable. */
#ifndef REDUCE_DESCRIPTOR_H
#define REDUCE_DESCRIPTOR_H

#include "reduce/recurrence.h"

/* One step of a chain, which takes `leaf` into `previous`. */
typedef struct {
    IrValue *previous, *leaf;
    IrValue *limit; /* a constant; it and `is_signed` are the same in all the links of a chain */
    bool is_signed;
    IrSigned greatest; /* that `previous` may be, read as unsigned, for the step to be just that */
    Guard guard;       /* under which the leaf counts; may have no condition */
} Link;

typedef struct {
    const char *name; /* NULL for that of the kind */
    /* Whether `value` is a link, with `previous` as the operand on that `side` of its sum. */
    bool (*link)(IrValue *value, unsigned side, Link *link);
    /* Gives a reduction that has been matched its fields, its search and its traits. */
    void (*describe)(Arena *arena, Reduction *r);
    IrValue *(*finish)(IrBuilder *b, const Reduction *r, const Folded *folded);
    IrValue *(*doubt)(IrBuilder *b, const Reduction *r, const Folded *folded, IrValue *value);
    IrValue *(*merge)(IrBuilder *b, const Reduction *r, Summary earlier, Summary later);
} Descriptor;

/* A leaf that is another sum of the loop, before or after its update. */
typedef struct {
    const Reduction *sum;
    IrBits weight;
    bool updated;
} InnerSum;

/* What the matcher found. */
typedef struct Details {
    const Descriptor *descriptor; /* NULL while it is unknown */
    const Kind *kind;
    IrType type;    /* of the arithmetic, whose result is then resized */
    unsigned bits;  /* that are kept of it */
    bool is_signed; /* how those bits, or a chain's leaves, are extended */
    IrValue *limit; /* of a chain */

    IrValue *rate;      /* by which a running hash is multiplied or rotated */
    bool rotates_after; /* and not before, taking in a leaf */
    VEC(InnerSum) inner_sums;
    const Reduction *partner; /* of a compensated sum and its errors, the other */

    Choice choice;
    Search search;
    bool must_not_redo;                 /* its loop stores, and another way is to be had */
    bool cannot_search;                 /* it is a tree, or its loop has inner loops */
    bool start_is_number, watches_nans; /* what a position needs of its best */
} Details;

extern const Descriptor fold_descriptor, serial_descriptor, sum_of_sums_descriptor,
    compensated_descriptor, errors_descriptor, polynomial_descriptor, rotation_descriptor,
    extreme_descriptor, position_descriptor, last_descriptor, first_descriptor, any_descriptor,
    saturating_descriptor, wide_descriptor, end_around_descriptor, scan_descriptor,
    pointer_descriptor;

/* reduction.c */
Reduction reduction_new(Arena *arena, IrValue *result, IrValue *start);
/* Has its descriptor describe it; its fields are numbered from `*field_count`, which it advances.
 */
void reduction_describe(Arena *arena, Reduction *r, unsigned *field_count);
/* A field that takes in the reduction's leaves, each through `map` unless that is NULL. */
Field *reduction_add_field(Arena *arena, Reduction *r, IrOp op, IrType type, LeafMap *map);
/* Matches a chain of links from the result back to the phi or, in a tree, as far as they go. */
bool reduction_match_chain(Arena *arena, const Recurrences *loop, Reduction *r);

/* The first part of a field, which may be NULL. */
static inline IrValue *folded_field(const Folded *folded, const Reduction *r, unsigned field)
{
    return folded->fields[r->fields[field].index].parts[0];
}

/* fold.c */
bool fold_match(Recurrences *loop, Reduction *r);
/* Whether the low `bits` of `value` are those of the phi. */
bool fold_is_phi(const Reduction *r, const IrValue *value);
/* A value of the arithmetic's type, as the source keeps it. */
IrValue *fold_cut(IrBuilder *b, const Reduction *r, IrValue *value);
void fold_describe(Arena *arena, Reduction *r);
/* The value before combined with `total`, which may be NULL. */
IrValue *fold_finish_with(IrBuilder *b, const Reduction *r, const Folded *folded, IrValue *total);
IrValue *fold_finish(IrBuilder *b, const Reduction *r, const Folded *folded);
IrValue *fold_merge(IrBuilder *b, const Reduction *r, Summary earlier, Summary later);

/* coupled.c: these look again at sums that have been matched. */
void coupled_match_inner_sums(Recurrences *loop, Reduction *r);
void coupled_match_errors(Recurrences *loop, Reduction *r);

/* cursor.c */
void cursor_match(Recurrences *loop, Reduction *r);

/* scan.c: looks again at all that have been matched, and at those that have not. */
void scan_match(Recurrences *loop);
const Formula *scan_leaf(const Recurrences *loop, IrValue *value);
const Formula *scan_apply(const Recurrences *loop, IrOp op, const Formula *x, const Formula *y);
const Formula *scan_negative(const Recurrences *loop, const Formula *x, IrType type);
/* bounded.c and flag.c: these read the scans of their forms. */
bool bounded_read(const Recurrences *loop, const Reduction *r, ScanForm *scan, bool *is_forbidden);
bool flag_read(const Recurrences *loop, Reduction *r, ScanForm *scan);

/* hash.c: `leaf` is the one that is computed from the phi. */
bool hash_match_leaf(const Recurrences *loop, Reduction *r, const Leaf *leaf);
/* x, if `value` is the low bits of x rotated; sets the rate. Else NULL. */
IrValue *hash_unrotated(Reduction *r, const IrValue *value);

/* selection.c. A position needs its best matched before. */
bool selection_match_best(Recurrences *loop, Reduction *r);
bool selection_match(Recurrences *loop, Reduction *r);
/* Drops the guard of `if (x < lo) ... else if (x > hi)` that a key which beats `best` always
 * passes. */
void selection_drop_else(const Recurrences *recurrences, const Reduction *best, Guards *guards);

/* selects.c: the trees that are built from selects. */
bool selects_match_extreme(Arena *arena, Reduction *r);
bool selects_match_numbers(Arena *arena, Reduction *r);

#endif
