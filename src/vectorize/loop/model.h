/* A loop as nodes: what it accumulates, stores and searches for. No plan is needed for this. */
#ifndef VECTORIZE_LOOP_MODEL_H
#define VECTORIZE_LOOP_MODEL_H

#include "vectorize/lanes/fold.h"

/* Leaves that are widened as one node. */
typedef struct {
    Node *node, *guard;
    unsigned period;
    uint8_t *owners; /* the recurrence of each member */
    bool shared;     /* between several of them */
    bool
        is_second; /* it tests its owner's key for NaN, or is the upper half of a wide sum's leaf */
} Stream;

/* Stores that fill an array. */
typedef struct {
    Node *node, *guard;
    unsigned period;
    IrValue *store; /* with the lowest address */
    Step step;
} Output;

/* The loads, or the stores, from one origin. */
typedef struct {
    IrValue *access; /* with the lowest address */
    int64_t bytes;
    Step step;
    uint32_t first, last; /* positions */
    Step inner_step;
} Span;

typedef VEC(Span) Spans;

/* Two spans that must be checked at run time. Vector code does `early` before `late`. */
typedef struct {
    Span early, late;
    bool apart; /* they must not overlap at all, not just within a vector */
} Hazard;

/* A way out, other than the test that counts iterations. */
typedef struct {
    Guard test;
    bool before_load; /* so that load may fault if the loop leaves here */
} Exit;

typedef struct {
    Graph graph;
    const Loop *loop;
    Recurrences *recurrences;
    const Counter *counter;

    VEC(Stream) streams;
    VEC(Output) outputs;
    Node *keys[MAX_RECURRENCES], *guards[MAX_RECURRENCES];
    VEC(Exit) exits;
    Node *leaves_early; /* any of their tests */
    Spans searched;     /* what those tests read */

    VEC(Hazard) hazards;
    uint64_t safe_iterations; /* at once, by the distances that are known; 0 for any number */
    bool revisits;            /* memory is read again after the stores */

    IrValues results;        /* values of the loop that are used after it */
    bool finishes_in_scalar; /* the loop itself must run its last iteration */
    bool side_by_side;       /* its sums keep their order, and each has a lane */
    bool backwards;          /* lane 0 holds the last iteration of a vector */
    unsigned traits, least_bits;

    struct Nest *nest; /* the inner loop, if there is one */
} Model;

/* `graph.refusal` says if the loop cannot be vectorised. The recurrences are always there. */
Model *model_of_loop(Survey *survey, const Loop *loop, Plan *plan);

/* Whether a float extreme must look up which of the zeros it is, or else be done again. */
bool model_zero_matters(const Recurrence *r);
/* Whether it is a float sum that begins as +0, as its lanes then may too. */
bool model_from_zero(const Recurrence *r);
/* Notes that the vector code will compute `node`, which may be NULL, and returns it. */
Node *model_use(Model *model, Node *node);

/* streams.c */
bool model_find_streams(Model *model);
/* accesses.c */
bool model_find_outputs(Model *model);
bool model_find_hazards(Model *model);
/* Merges the accesses by origin; false if one has no step. */
bool model_spans(const Model *model, const IrValues *accesses, Spans *spans);
/* The distances from `early` to `late` that are unsafe lie strictly between `*lo` and `*hi`. */
void hazard_distances(const Hazard *hazard, uint64_t iterations, int64_t *lo, int64_t *hi);

#endif
