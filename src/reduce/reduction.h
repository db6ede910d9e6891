/* The one interface to a reduction, whether it is a tree or goes round a loop.
 *
 * Its state is a few fields. Each begins as its kind's identity, takes in leaves, and is combined
 * with its like from other lanes and runs. The finish makes the result from the fields and from the
 * value before. A 128-bit sum, for one, has two fields: a sum of the terms and one of their upper
 * halves. Instead of fields, or as well, a reduction may search for one iteration.
 *
 * What a reduction is, only its descriptor knows: see descriptor.h. */
#ifndef REDUCE_REDUCTION_H
#define REDUCE_REDUCTION_H

#include "analysis/predicate.h"
#include "ir/build.h"
#include "reduce/tree.h"

enum { MAX_FIELDS = 3, MAX_PARTS = 2, MAX_ORDER = 3 };

typedef struct Reduction Reduction;
typedef struct Field Field;

/* What a field holds, in a scalar or in each lane. Most have one part. */
typedef struct {
    IrValue *parts[MAX_PARTS];
} Held;

/* For a field that takes more to combine than its kind's operation. */
typedef struct {
    unsigned parts;
    /* `later` covers `distance` iterations, which come right after those of `earlier`. If it is a
     * leaf, it has only its first part. */
    Held (*combine)(IrBuilder *b, const Field *field, Held earlier, Held later, unsigned distance);

    /* Where order matters, the value before is taken in first. A lane then counts as `weigh` of
     * itself and the `weight` for the iterations after it. That needs a constant `rate`. */
    IrValue *(*seed)(IrBuilder *b, const Field *field, IrValue *before);
    IrBits (*weight)(const Field *field, unsigned distance);
    IrValue *(*weigh)(IrBuilder *b, IrValue *lanes, IrValue *weights);
} Combiner;

/* What may be done with a field's leaves. */
typedef enum {
    ORDER_ANY,    /* they may be regrouped and reordered */
    ORDER_RUNS,   /* runs of them may be reduced apart, and are then combined in their order */
    ORDER_SERIAL, /* they are taken in one by one, after the value before */
} FieldOrder;

struct Field {
    const Kind *kind;
    IrType type;
    Leaves leaves;
    FieldOrder order;
    bool from_zero;           /* a float sum that takes in +0, so that no zero's sign matters */
    bool passes_zeros;        /* an extreme whose start no zero can beat */
    const Combiner *combiner; /* NULL for the kind's operation */
    IrValue *rate;            /* invariant: the combiner's own */
    const Reduction *owner;
    unsigned index; /* among all the fields of the loop, or of the tree */
};

/* The iteration, or the leaf, that gives the result. Only those in which the guards hold count. */
typedef struct {
    IrValue *payload;      /* the result is its value in that iteration */
    const Reduction *best; /* if there is one, the iteration's key must be that one's result, */
    IrPredicate wins;      /* and must compare so with its value before */
    bool takes_last;       /* of several that qualify */
    bool only_for_zero;    /* the fields give the result, but for the sign of a zero */

    /* In a tree leaf k gives `first + k * stride`. With no best, it must be `when`. */
    IrBits first, stride;
    IrValue *otherwise; /* the result if no leaf qualifies */
    bool when;
} Search;

enum {
    PERMITS_POOLING = 1 << 0, /* any runs may share fields, to be finished later and on vectors */
    PERMITS_SEEDING = 1 << 1, /* the value before may be a leaf of the first field instead */
    PERMITS_MERGING = 1 << 2, /* see reduction_merge */
    PERMITS_ATOMIC_MERGING = 1 << 3, /* in any order, with no other reduction's help */
    NEEDS_TAKEN = 1 << 4,            /* to merge, one must know whether a search has succeeded */
    NEEDS_REDO = 1 << 5,             /* see reduction_doubt */
};

/* An expression over a loop's values, in the type of a scan, to which they are cut. An IR_PHI is
 * the update of the recurrence `value`, had that been `in[0]`. */
typedef struct Formula {
    IrOp op;        /* on `in`; without those it is `value` */
    IrValue *value; /* or a select's condition */
    const struct Formula *in[2];
} Formula;

/* How each iteration takes the running value s to the next. Without a factor that is
 * `op(term, s)`, or `op(s, term)` if it takes ties. With one it is `(unit + factor) * s + term`.
 * For the kind xor, that product is an `and`.
 * Values that feed each other, as in a filter of second order, are the members of a system. */
typedef struct {
    const Kind *kind;
    const Formula *term, *factor;
    bool unit, takes_tie;
    IrType
        type; /* of its lanes: a float that is only kept goes as its bits, and a flag as a byte */

    /* With no factor, the result may then be held by a minimum or a maximum, and by the other. */
    const Formula *bounds[2];
    IrOp holds[2];

    unsigned order; /* how many members there are: 1 unless it is in a system */
    const Reduction *members[MAX_ORDER];
    const Formula *others[MAX_ORDER]; /* their invariant factors; NULL for none, and for its own */
} ScanForm;

/* A count or a pointer that grows by `amount` where the test holds. */
typedef struct {
    Guard test;
    int64_t amount;
} Cursor;

struct Reduction {
    const char *name; /* as `explain` prints it; NULL if nothing is known */
    IrType type;      /* likewise */
    unsigned traits;  /* what it permits and needs */
    unsigned index;   /* among those of its loop */
    IrValue *phi;     /* NULL in a tree */
    IrValue *start;   /* a tree may have none */
    IrValue *result;  /* after one iteration, or the tree's root */
    IrValues inner;   /* of a tree: the instructions between the leaves and the root, and that */

    Leaves leaves; /* as the source has them */
    Guards guards; /* an iteration in which one fails is left out */
    IrValue *key;  /* its one leaf, if it keeps the best of those */
    Field fields[MAX_FIELDS];
    unsigned field_count;
    const Search *search; /* may be NULL, as may the next two */
    const ScanForm *scan;
    const Cursor *cursor;

    uint64_t capacity;      /* iterations that the fields can take in; 0 for any number */
    Predicates assumptions; /* about the start */
    RefusalCode serial;     /* why it keeps its order, if it does */

    struct Details *details; /* for reduce/ alone */
};

#define FOR_FIELDS(it, reduction)                                                                  \
    for (const Field *(it) = (reduction)->fields;                                                  \
         (it) < (reduction)->fields + (reduction)->field_count; (it)++)

/* Whether `value` ends a step that takes several instructions, as that of a saturating sum does. */
bool reduction_ends_step(IrValue *value);
/* The tree of any kind whose root is `value`, or NULL. `uses` counts uses by value id. */
Reduction *reduction_at(Arena *arena, const uint32_t *uses, IrValue *value);

/* Whether `values` are the running values of `r` through one iteration, each of which takes one of
 * `terms` into the one before. */
bool scan_terms(const Reduction *r, IrValue *const *values, unsigned count, IrValue **terms);

/* The iterations from `begin` to `end`, i64s that only a loop has, as the fields have them. */
typedef struct {
    IrValue *const *before; /* by reduction; NULL if there is none, or if it was a leaf */
    const Held *fields;     /* by field; NULL parts for one that has taken nothing in */
    IrValue *begin, *end;
} Folded;

/* The value after those iterations, short of what a search finds. */
IrValue *reduction_finish(IrBuilder *b, const Reduction *r, const Folded *folded);
/* A condition under which that `value` may be wrong, and the scalar code must give it; or NULL. */
IrValue *reduction_doubt(IrBuilder *b, const Reduction *r, const Folded *folded, IrValue *value);

/* What a reduction has come to over some range. */
typedef struct {
    IrValue *value;
    IrValue *best;  /* its search's best, over the same range */
    IrValue *taken; /* an i1, with NEEDS_TAKEN */
} Summary;

/* The value over no iterations, from which each range but the first starts. */
IrValue *reduction_identity(IrFunction *function, const Reduction *r);
/* The value over two ranges, one after the other. */
IrValue *reduction_merge(IrBuilder *b, const Reduction *r, Summary earlier, Summary later);

#endif
