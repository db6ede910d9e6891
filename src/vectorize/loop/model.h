/* A loop as nodes: what it accumulates, stores and searches for. No plan is needed for this. */
#ifndef VECTORIZE_LOOP_MODEL_H
#define VECTORIZE_LOOP_MODEL_H

#include "vectorize/lanes/fold.h"

/* Leaves that are widened as one node. */
typedef struct {
    Node *node, *guard;
    unsigned period;
    const Field **fields; /* that take in each member */
    bool shared;          /* between several of them */
} Stream;

typedef enum {
    OUTPUT_FILLS,    /* its stores fill an array */
    OUTPUT_SCATTERS, /* its store leaves gaps, and is done lane by lane */
    OUTPUT_COMPACTS, /* its store goes to where `cursor` points */
    OUTPUT_UPDATES,  /* its stores update a row of a table */
} OutputForm;

typedef struct {
    OutputForm form;
    Node *node, *guard;
    Node **members;  /* for each store, where no one node has them all; `node` is then the first */
    IrValues stores; /* by rising address */
    Step step;
    const Reduction *cursor;
    const struct Update *update;
    const Access *access; /* stands for stores that have no step; else NULL */
} Output;

/* The loads from one origin that an exit tests. */
typedef struct {
    IrValue *load;
    Step step;
    int64_t edge; /* from its address to their farthest byte in the direction of the step */
} Lookahead;

/* A way out, other than the test that counts iterations. */
typedef struct {
    Guard test;
    bool before_load; /* so that load may fault if the loop leaves here */
} Exit;

typedef struct {
    Graph graph;
    const Nest *nest;
    const Level *level;
    const Loop *loop; /* the level's */
    Recurrences *recurrences;
    Predicates predicates; /* that every plan rests on */

    VEC(Stream) streams;
    VEC(Output) outputs;
    Node *keys[MAX_RECURRENCES], *guards[MAX_RECURRENCES];
    Node *scans[MAX_RECURRENCES]; /* of those whose result the steps hand on */
    bool has_scans;
    VEC(Exit) exits;
    Node *leaves_early; /* any of their tests */
    IrValues searched;  /* the loads of those tests, which run ahead of the rest */
    VEC(Lookahead) lookaheads;

    bool revisits;   /* some iterations are computed again, after the stores */
    bool restarts;   /* even the whole loop may be */
    IrValues reread; /* the loads that are then done again */

    IrValues results;        /* values of the loop that are used after it */
    bool finishes_in_scalar; /* the loop itself must run its last iteration */
    bool side_by_side;       /* its sums keep their order, and each has a lane */
    bool backwards;          /* lane 0 holds the last iteration of a vector */
    unsigned traits, least_bits;

    struct Inner *inner; /* the loops within it, if there are any */
} Model;

/* `graph.refusal` says if the loop cannot be vectorised. The recurrences are always there. */
Model *model_of_loop(Survey *survey, const Loop *loop, const Plan *plan, Attempt *attempt);
/* The same for a loop within a nest, short of what only the whole nest can tell. */
Model *model_of_level(Survey *survey, const Nest *nest, const Level *level, const Plan *plan,
                      Attempt *attempt);

/* Notes that the vector code will compute `node`, which may be NULL, and returns it. */
Node *model_use(Model *model, Node *node);

/* Whether `r` is a previous value that a frame must compute again. */
static inline bool model_recomputes(const Model *model, const Reduction *r)
{
    return recurrence_is_previous(model->recurrences, r) && !model->scans[r->index];
}

/* streams.c */
bool model_find_streams(Model *model);
/* memory.c */
bool model_find_outputs(Model *model);
/* Adds the loads that `value` is computed from, in this iteration or the last, to `loads`. */
void model_collect_loads(const Model *model, IrValue *value, IrValues *loads);
/* Why the vector code may not have so many iterations under way at once; REFUSAL_NONE if it may,
 * given what this adds to `predicates`. */
Refusal model_check_order(const Model *model, int64_t in_flight, Predicates *predicates);

#endif
