/* What the files of this folder share. A directive becomes plain statements while it is parsed. */
#ifndef CFRONT_OPENMP_CONSTRUCT_H
#define CFRONT_OPENMP_CONSTRUCT_H

#include "cfront/openmp/code.h"

/* The parts that a directive combines. */
enum {
    OMP_PARALLEL = 1 << 0,
    OMP_FOR = 1 << 1,
    OMP_SIMD = 1 << 2,
    OMP_TASKLOOP = 1 << 3,
    OMP_TASK = 1 << 4,
    OMP_SINGLE = 1 << 5,
    OMP_BARRIER = 1 << 6,
    OMP_TASKWAIT = 1 << 7,

    OMP_LOOPS = OMP_FOR | OMP_SIMD | OMP_TASKLOOP,
    OMP_FORKS = OMP_PARALLEL | OMP_TASKLOOP,
    OMP_TASKS = OMP_TASK | OMP_TASKLOOP,
};

/* What clauses say of a variable. */
enum {
    SHARING_SHARED = 1 << 0,
    SHARING_PRIVATE = 1 << 1,
    SHARING_FIRST = 1 << 2,
    SHARING_LAST = 1 << 3,
    SHARING_LINEAR = 1 << 4,
    SHARING_REDUCTION = 1 << 5,
};

/* In libgomp's order. */
typedef enum {
    SCHEDULE_RUNTIME,
    SCHEDULE_STATIC,
    SCHEDULE_DYNAMIC,
    SCHEDULE_GUIDED,
    SCHEDULE_AUTO,
} Schedule;

typedef enum { DEFAULT_IMPLIED, DEFAULT_SHARED, DEFAULT_NONE } Default;

/* A built-in operator, or else a declared one's functions, which take two pointers. */
typedef struct {
    const struct Combiner *built_in;
    Symbol *combine, *initialize;
    bool cannot_move; /* a copy may hold pointers into itself */
} Reducer;

typedef struct {
    Symbol *symbol;
    Loc loc;
    unsigned sharing;
    bool is_counter;
    Expr *original; /* the object outside the construct */
    Expr *copy;     /* the one inside; NULL if it is shared */
    Expr *first;    /* holds the first value, if `original` may change before all have read it */
    Expr *start, *step; /* of a linear variable */

    /* A reduction covers `count` elements, which start at the pointers `from` and `to`. */
    Reducer reducer;
    const CType *element;
    Expr *offset, *count;
    Expr *from, *to;
    Expr *memory;      /* where `from` starts out, if the copy is reached through a pointer */
    Symbol *updated;   /* what assignments in the body go through */
    Expr *slot_offset; /* in a block's result; NULL if it is merged by thread */
    bool is_section;
    bool on_heap;      /* where `memory` points */
    bool keeps_errors; /* of its merges */
    bool is_scanned;   /* the `scan` directive has named it */
} Item;

/* One loop of a nest in canonical form. */
typedef struct {
    Loc loc;
    Item *counter;
    Expr *start, *step, *count;
} Level;

typedef struct Construct {
    struct Construct *outer;
    unsigned depth; /* from 1 */
    const char *name;
    unsigned parts;
    Code before;  /* works out the clauses and the bounds, ahead of any region */
    Code copy_in; /* gives the copies their first values */

    VEC(Item *) items;
    Map item_by_symbol;
    uint32_t clauses_seen;
    bool needs_copies; /* else a `simd` loop can run as it is written */
    Default by_default;
    bool nowait;
    Schedule schedule;
    Expr *chunk, *amount, *grainsize, *enabled;
    unsigned collapse;

    unsigned scans; /* how many of the items are `inscan` */
    Stmt *scan;     /* stands where that directive did */
    bool is_exclusive;

    VEC(Level) levels;
    Expr *count; /* of iterations in all */
} Construct;

/* clause.c: up to the end of the pragma */
void omp_parse_clauses(Parser *p, Construct *construct);

/* sharing.c */
Symbol *omp_parse_variable(Parser *p);
Item *omp_find_item(const Construct *construct, const Symbol *symbol);
/* Fails if the variable has a sharing that cannot go with this one. */
Item *omp_add_item(Construct *construct, Symbol *symbol, Loc loc, unsigned sharing);
/* Makes the copies, with the code for it in `construct->copy_in`. */
void omp_make_copies(Construct *construct);

/* reducer.c */
/* What a reduction identifier, which has been passed, means for this type. */
Reducer omp_find_reducer(Parser *p, const Token *name, const CType *type, Loc loc);
const Token *omp_parse_reducer_name(Parser *p);
void omp_parse_declare_reduction(Parser *p);
/* Whether the result can depend on how the terms are grouped and ordered. */
bool omp_order_matters(Reducer reducer, const CType *type);
bool omp_is_sum(Reducer reducer);
bool omp_may_regroup(Reducer reducer);
void omp_initialize(const Code *c, Reducer reducer, Expr *copy, Expr *original);
void omp_combine(const Code *c, Reducer reducer, Expr *out, Expr *in);

/* reduction.c */
void omp_parse_reduction(Parser *p, Construct *construct);
void omp_make_reduction_copy(const Code *c, Item *item);
/* Makes the elements at the pointer `place` the copy of an item that cannot move. */
void omp_place_reduction(const Code *c, const Item *item, Expr *place);
/* Places the reductions whose order matters in a block's result, and returns its size. */
Expr *omp_lay_out_slot(const Code *c, const Construct *construct);
void omp_start_reduction(const Code *c, const Item *item);
/* Combines the elements at the pointer `in` into those at `out`. */
void omp_merge_reduction(const Code *c, const Item *item, Expr *out, Expr *in);
Expr *omp_reduction_size(const Code *c, const Item *item);
void omp_free_reduction(const Code *c, const Item *item);

/* scan.c */
void omp_parse_scan(Parser *p, const Code *c);
/* `statement` is the `for` loop that the construct governs. */
void omp_expand_scan(const Construct *construct, Stmt *statement);

/* accurate.c: for an item that keeps errors. The pointers are to its place in a slot. */
void omp_clear_errors(const Code *c, const Item *item, Expr *slot);
void omp_merge_with_errors(const Code *c, const Item *item, Expr *out, Expr *in);
void omp_finish_with_errors(const Code *c, const Item *item, Expr *root);

/* loop.c */
/* Parses the heads of the nest, and returns how many braces they opened. */
unsigned omp_parse_nest(Parser *p, Construct *construct);
/* Runs `body` for the iterations from `begin` to below `end`. */
void omp_run_range(const Code *c, const Construct *construct, Stmt *body, Label *again, Expr *begin,
                   Expr *end);
/* What follows the last iteration. */
void omp_copy_out(const Code *c, const Construct *construct);

/* work.c: the whole of a construct after `copy_in`. `again` is where `continue` leads. */
void omp_expand(const Code *c, const Construct *construct, Stmt *body, Label *again);

#endif
