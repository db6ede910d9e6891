/* An outer loop that is vectorised around its inner loop: one outer iteration to a lane. */
#ifndef VECTORIZE_LOOP_NEST_H
#define VECTORIZE_LOOP_NEST_H

#include "vectorize/lanes/flow.h"
#include "vectorize/loop/body.h"

/* A phi of the inner loop that is no induction, and that the outer loop needs. */
typedef struct {
    const Recurrence *recurrence;
    Node *start;
    Node *next; /* its update, by columns */
} InnerValue;

typedef struct Nest {
    const Loop *loop;
    Model *inner;
    VEC(InnerValue) values;
    /* By rows, the inner loop is vectorised too, for several rows at once, and the rows are folded
     * together. By columns, it runs as written, on vectors, which keeps each sum's order. */
    bool by_rows;
    bool shares_loads; /* all rows read some of the same memory */
    Graph columns;
    Body rows;
    Plan rows_plan;
    unsigned turns; /* iterations that it does at a time, by columns */
    IrValue *count; /* of its iterations; until that is emitted, nest_run does just `turns` */
} Nest;

/* The one loop within `outer`, if that is a single block with a preheader; else NULL. */
const Loop *nest_inner_loop(const Loop *outer);
/* Whether the inner loop, with this counter, runs as long in every iteration of the outer. */
bool nest_has_one_count(Inductions *outer, const Counter *counter);

/* Sets `model->nest`, before the outer loop's nodes are made; and completes it afterwards. */
bool nest_find(Model *model);
bool nest_complete(Model *model);
/* Readies it for a plan of the outer loop; false if that does not suit it. */
bool nest_plan(const Model *model, const Plan *plan, unsigned lanes);

/* Emits the inner loop's count, and jumps to `scalar` where the nest's code does not suit it. */
void nest_count(const Model *model, IrBuilder *b, Frame *origin, Join *scalar);
/* Runs the inner loop for all the chunks at once, and gives them its results. */
void nest_run(const Model *model, Chunk *chunks, unsigned count);

#endif
