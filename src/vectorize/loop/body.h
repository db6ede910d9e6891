/* One step of a vector loop: a model, cut into vectors by a plan. */
#ifndef VECTORIZE_LOOP_BODY_H
#define VECTORIZE_LOOP_BODY_H

#include "vectorize/loop/model.h"

/* How the iterations that do not fill a step are done. */
typedef enum {
    ENDING_MASK,
    ENDING_OVERLAP, /* a step that ends at the last iteration, with what is done switched off */
    ENDING_SCALAR,  /* by the loop as it was written */
} Ending;

/* A term of a stream, with its accumulators. */
typedef struct {
    const Stream *stream;
    Term term;
    unsigned lanes, chunks;
    unsigned first, count; /* of its accumulators, among those of a step */
    IrType type;
    IrType long_type; /* on the long path, where a count is worth a vector and its fold */
} Track;

typedef struct Body {
    Model *model;
    const Plan *plan;
    unsigned iterations; /* in a step */
    unsigned fewest;     /* that a step may be cut down to, where the ending is scalar */
    Ending ending;
    VEC(Track) tracks;
    unsigned accumulators; /* that a step has */
    IrBits *constants;     /* by field: added in each iteration */
    VEC(Node *) previous;  /* what else they hand on */
    Map carries;           /* the nodes that have been searched for those */
    uint64_t longest_pass; /* iterations between two folds; 0 for any number */
    bool rounds;           /* some accumulator is a float sum or product */
    bool in_order;         /* some accumulator is one for all steps */
    struct {
        IrValue *access; /* that long loops align; may be NULL */
        Step step;
    } aligned;

    /* Of the inner loop, if there is one. */
    struct Body *rows; /* its own steps, by rows */
    unsigned turns;    /* iterations that it does at a time, by columns */
} Body;

/* What steps hand on: `sets` of accumulators, then the vectors of previous values. */
typedef struct {
    IrValue **values;
    unsigned sets, count;
} State;

/* body.c */
/* False if the plan does not suit the loop. */
bool body_plan(Body *body, Model *model, const Plan *plan, Attempt *attempt);
/* Whether the plan may be carried out with so many sets of accumulators, and on what conditions. */
bool body_is_legal(const Body *body, unsigned sets, Predicates *predicates);

static inline const LoopTuning *body_tuning(const Body *body)
{
    return &body->plan->target->costs->loops;
}

/* Has the steps hand on what `node`, which may be NULL, needs of the step before. */
void body_carry(Body *body, Node *node);
void body_limit_pass(Body *body, uint64_t iterations);

/* The ending's name. */
const char *body_ending(const Body *body);

/* The fewest iterations that the vector code can do. */
static inline int64_t body_least_count(const Body *body)
{
    return body->ending == ENDING_MASK ? 1 : body->fewest;
}

/* How many of a step's elements of `node` are widened at once. */
unsigned body_chunk_lanes(const Body *body, const Node *node, unsigned period);

/* step.c */
/* The state before the iteration of `frame`, in which the recurrences are `values`. */
State body_start(const Body *body, Frame *frame, IrValue *const *values, unsigned sets,
                 bool is_long);
/* Chunk `index` of the step whose own chunk is `whole`. */
Chunk *body_chunk_within(const Body *body, Chunk *whole, unsigned period, unsigned lanes,
                         unsigned index);
/* Does `steps` steps in a row from `place->iteration`, step k with the k-th set. */
void body_steps(const Body *body, const Chunk *place, unsigned steps, State *state);
/* Does only the first `iterations` of a step. */
void body_short_step(const Body *body, const Chunk *place, unsigned iterations, State *state);
/* Makes the first set the last. */
void body_rotate(const Body *body, State *state);
/* Leaves one set, as the short path has it. */
State body_combine(const Body *body, IrBuilder *b, State state);

/* stores.c */
typedef struct {
    IrValue *pointer, *value, *mask;
    Loc loc;
} Store;

typedef VEC(Store) Stores;

/* Those of the outputs that fill or scatter, in the source's order of the outputs. */
Stores stores_widen(const Body *body, Chunk *whole);
void stores_step(IrBuilder *b, Stores all);

/* finish.c */
/* Whether a long path must do its own last steps, for the sake of a float sum's bits. */
bool body_takes_turns(const Body *body, bool keeps);
/* Readies a long path's one set for the fold, and adds the accumulators `kept`, if there are any.
 */
void body_settle(const Body *body, IrBuilder *b, State *state, const State *kept);

/* A total for each field, of one set if there is one. `last` is how many iterations the last step
 * had, or NULL for all. */
Total *body_totals(const Body *body, IrBuilder *b, IrValue *const *set, IrValue *last);
/* Folds those, and adds the constants of `count` iterations unless that is NULL. */
Held *body_fold(const Body *body, IrBuilder *b, Total *totals, IrValue *count);
/* What `count` iterations add to the field besides its total; NULL for nothing. */
IrValue *body_constant(const Body *body, IrBuilder *b, const Field *field, IrValue *count);

#endif
