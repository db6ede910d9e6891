/* Outer-loop vectorisation: each lane has an iteration of the outer loop, and runs the loops within
 * it, to any depth. Their counts must be the same for all lanes, but for that of the last, which
 * may grow or fall from lane to lane as in a triangle. */
#ifndef VECTORIZE_LOOP_OUTER_H
#define VECTORIZE_LOOP_OUTER_H

#include "vectorize/lanes/flow.h"
#include "vectorize/loop/body.h"

/* A phi of an inner loop that is no induction, and that the outer loop needs. */
typedef struct {
    IrValue *phi, *result;
    Node *start; /* in the graph of the loop around */
    Node *next;  /* its update, by columns */
} InnerValue;

typedef struct InnerLoop InnerLoop;

struct InnerLoop {
    const Level *level;
    InnerLoop *outer; /* NULL if that is the loop in lanes */
    Model *model;     /* if it has no loops within it */
    VEC(InnerValue) values;
    Graph graph; /* of its iteration, by columns */
};

typedef struct Inner {
    VEC(InnerLoop *) loops; /* in the source's order */
    InnerLoop *leaf;        /* the last, which has no loops within it */
    bool is_chain;          /* each is within the one before */
    /* By rows, the leaf is vectorised too, for several rows at once, and the rows are folded
     * together. By columns, a loop runs as written, on vectors, which keeps each sum's order. */
    bool by_rows;
    bool stores;         /* the leaf does */
    bool rows_may_stop;  /* all but the leaf can have lanes switched off, and that repeats a row */
    unsigned least_rows; /* that repay a step */
    bool shares_loads;   /* all rows read some of the same memory */
    int64_t slope;       /* what the leaf's count grows by from one lane to the next */
    IrValue *const *counts; /* by level, once emitted; a rehearsal takes one step of each loop */
    IrValue *first_count;   /* of the leaf, if it has a slope */
    bool rehearses_twice;   /* by columns, a rehearsal takes two steps of each innermost loop */
} Inner;

/* outer.c */
/* Sets `model->inner`, before the outer loop's nodes are made; and completes it afterwards. */
bool outer_find(Model *model);
bool outer_complete(Model *model);
/* Whether neighbouring iterations of the outer loop read neighbouring elements. */
bool outer_has_neighbours(const Model *m);
/* Fills in `output` if its one store is in the only inner loop, and the lanes' places there are
 * neighbours. Such a store is made in each iteration of that loop, after all its loads. */
bool outer_find_store(Model *m, Output *output);
/* Whether the lanes may go through that loop together, as far as the store is concerned. */
bool outer_may_store(const Model *m, const Access *store, Predicates *predicates);

static inline bool outer_stores(const Model *m, const Output *output)
{
    return m->inner && nest_access(m->nest, output->stores.items[0])->level != m->level;
}

/* Has the inner loops' graphs go by this plan. */
void outer_take_plan(const Model *model, const Plan *plan);
/* Readies the inner loops for a plan of the outer; false if that does not suit them. */
bool outer_plan(Body *body);
/* The ending that keeps the last iterations in vectors, however slow masks are; else the scalar. */
Ending outer_ending(const Model *model, const Plan *plan);
/* How many iterations of the leaf are best done at a time: a block of a row, if the rows lie apart.
 */
unsigned outer_turns(const Model *model, unsigned lanes);
/* Whether ordinary counts may fail the plan's checks, so that the inner loops need vector code. */
static inline bool outer_is_choosy(const Body *body)
{
    return body->rows || body->model->inner->slope || body->ending != ENDING_MASK ||
           body->plan->longest_leaf;
}

/* Asks for the inner loops' counts, and that they suit the plan. `rows` may be NULL. */
bool outer_limit_counts(const Model *model, const Plan *plan, const Body *rows,
                        Predicates *predicates);

/* columns.c: inner loops as they run for several chunks at once. */
typedef struct Columns Columns;

/* Set the fields up to `context`, and zero the rest. */
struct Columns {
    const Model *model;
    unsigned count;   /* of chunks */
    unsigned turns;   /* iterations that the leaf does at a time */
    const Body *rows; /* its steps, by rows */
    /* Sees each chunk ahead of each iteration of the leaf, whose frame is the chunk's origin. */
    void (*visit)(const Columns *columns, Chunk *chunk, unsigned index);
    void *context;

    Map *known; /* for each chunk, the vectors of the inner loops' values by their ids */
};

/* Runs the inner loops, and gives the chunks their results. */
void columns_run(Columns *columns, Chunk *chunks);

/* The same for one loop, in parts. Its state has all of the first chunk's values, then the next's,
 * and last the number of the iteration. */
IrValue **columns_start(Columns *columns, const InnerLoop *loop, Chunk *chunks);
/* Goes on, at least once, up to iteration `end`; or just once, if that is NULL. */
void columns_repeat(Columns *columns, InnerLoop *loop, const Chunk *chunks, IrValue **state,
                    IrValue *end);
void columns_finish(const Columns *columns, Chunk *chunks);

#endif
