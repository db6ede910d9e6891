/* How the numbers in a loop move during a run: a stretch of iterations in which no remainder wraps,
 * no clamp takes hold and no test on them changes its answer. motion.c finds that out, and
 * run_length.c emits the code that says how long the next run is. */
#ifndef VECTORIZE_TRANSFORM_MOTION_H
#define VECTORIZE_TRANSFORM_MOTION_H

#include "vectorize/transform/transform.h"

enum { MOST_FACTS = 64 };
enum { DOWN, UP };

/* At most `fixed + caps * cap`. The cap bounds those terms whose types allow them to be large. */
typedef struct {
    int64_t fixed, caps;
} Travel;

/* In iteration k of a run a number differs from its base by what k times `each` and then `once` add
 * up to, either way. It wraps as its type does. */
typedef struct {
    bool is_loose; /* else it is its base plus k steps exactly */
    int64_t step;
    Travel each[2], once[2];
} Motion;

/* What keeps a number moving so, and what its base is if not its value as the run begins. */
typedef enum {
    FACT_PLAIN,     /* its operands do */
    FACT_COUNTER,   /* a phi that takes the same step in the first iteration */
    FACT_SUM,       /* a phi that only takes in terms */
    FACT_TERM,      /* its range; the base is 0 */
    FACT_CAPPED,    /* a test against the cap in each iteration; the base is 0 */
    FACT_EXTENSION, /* the operand does not wrap */
    FACT_PERIOD,    /* the operand stays within one period of a remainder, quotient or mask */
    FACT_BOUND,     /* the operand that moves stays on its side of a minimum or maximum */
    FACT_CHOICE,    /* a select goes as `outcome` says; the base is that of the arm */
    FACT_TEST,      /* a comparison has that outcome */
    FACT_NO_CARRY,  /* the same, for `a + b < a`, which is false */
} FactKind;

typedef enum { OUTCOME_FALSE, OUTCOME_TRUE, OUTCOME_STEADY /* as the run begins */ } Outcome;

typedef struct {
    IrValue *value;
    FactKind kind;
    Motion motion;
    Outcome outcome;
    bool is_signed; /* how a capped term is read */
} Fact;

/* `fact` may be NULL. */
static inline bool motion_is_term(const Fact *fact)
{
    return fact && (fact->kind == FACT_TERM || fact->kind == FACT_CAPPED);
}

/* Set the first two fields, and zero the rest. */
typedef struct {
    const Transform *t;
    const Recurrences *recurrences;
    Fact facts[MOST_FACTS];
    unsigned count;
    unsigned spent; /* on the search */
    bool is_loose;  /* sums of data may be followed */
    bool is_signed; /* how terms are read */
} Motions;

/* Each adds the facts that it needs, or else none. */

/* Whether `value` moves by a constant step during a run. */
bool motion_find_step(Motions *all, IrValue *value);
/* Whether `condition` can be kept to `outcome` during a run, by bounds on the sums that it tests.
 */
bool motion_find_outcome(Motions *all, IrValue *condition, bool outcome);

/* NULL if there is none, as for an invariant. */
const Fact *motion_fact(const Motions *all, const IrValue *value);
/* That of an invariant or of a value with a fact. */
Motion motion_of(const Motions *all, const IrValue *value);
/* Whether the facts from number `first` on only keep extensions from wrapping. */
bool motion_only_extends(const Motions *all, unsigned first);
/* That of x + y * factor. */
Motion motion_plus(Motion x, Motion y, int64_t factor);
/* How far it may go towards `side` in each iteration, if what it goes once counts as one. */
Travel motion_travel(const Motion *motion, unsigned side);
/* The operand of `x` that a capped term is an extension of, or `x` itself. */
IrValue *motion_term(IrValue *x);

/* Set the fields up to `cap`, and give `bases` the loop's phis as the run begins. */
typedef struct {
    const Motions *all;
    IrBuilder *b;
    IrValue *cap; /* an i64 */
    IrClone bases;
} RunStart;

/* The iterations, as an i64, for which every fact holds; at most `most`. */
IrValue *run_length(RunStart *start, IrValue *most);
IrValue *run_base(RunStart *start, IrValue *value);

#endif
