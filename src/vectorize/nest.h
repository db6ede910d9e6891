/* An outer loop that is vectorised around its inner loop: one outer iteration to a lane. */
#ifndef VECTORIZE_NEST_H
#define VECTORIZE_NEST_H

#include "vectorize/flow.h"
#include "vectorize/model.h"

/* A phi of the inner loop that is no induction. */
typedef struct {
    IrValue *phi, *update;
    Node *start;
    Node *next; /* the update, as a node of the outer loop */
} InnerValue;

typedef struct Nest {
    const Loop *loop;
    Model *inner;
    VEC(InnerValue) values;
    /* Either the inner loop runs as written, on vectors of neighbouring columns; or it is
     * vectorised itself, for several rows at once, and the rows are folded together. */
    bool by_rows;
    IrValue *count; /* of its iterations, once the code for that is emitted */
} Nest;

/* Sets `model->nest`, before the outer loop's nodes are made; and completes it afterwards. */
bool nest_find(Model *model);
bool nest_complete(Model *model);

/* Emits the inner loop's count, as loop_count does. */
void nest_count(const Model *model, IrBuilder *b, Frame *origin, Join *scalar);
/* Runs the inner loop for all the chunks at once, and gives them its results. */
void nest_run(const Model *model, Chunk *chunks, unsigned count);
/* One turn of that loop, with values from `input` and to `output`. Returns its iterations. */
typedef struct {
    IrValue *(*input)(void *context, IrType type);
    void (*output)(void *context, IrValue *value);
    void *context;
} NestPorts;

#endif
