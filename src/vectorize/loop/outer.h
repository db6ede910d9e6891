/* Outer-loop vectorisation: each lane has an iteration of the outer loop, and runs the inner. */
#ifndef VECTORIZE_LOOP_OUTER_H
#define VECTORIZE_LOOP_OUTER_H

#include "vectorize/lanes/flow.h"
#include "vectorize/loop/body.h"

/* A phi of the inner loop that is no induction, and that the outer loop needs. */
typedef struct {
    const Reduction *recurrence;
    Node *start;
    Node *next; /* its update, by columns */
} InnerValue;

typedef struct InnerLoop {
    const Loop *loop;
    Model *model;
    VEC(InnerValue) values;
    /* By rows, the inner loop is vectorised too, for several rows at once, and the rows are folded
     * together. By columns, it runs as written, on vectors, which keeps each sum's order. */
    bool by_rows;
    bool shares_loads; /* all rows read some of the same memory */
    Graph columns;
} InnerLoop;

/* Sets `model->inner`, before the outer loop's nodes are made; and completes it afterwards. */
bool outer_find(Model *model);
bool outer_complete(Model *model);
/* Readies the inner loop for a plan of the outer; false if that does not suit it. */
bool outer_plan(Body *body);
/* Asks for the inner loop's count, and that it suits the plan. */
bool outer_limit_count(const Body *body, Predicates *predicates);
/* Runs the inner loop for all the chunks at once, and gives them its results. */
void outer_run(const Body *body, Chunk *chunks, unsigned count);

#endif
