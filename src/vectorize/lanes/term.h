/* How a node's elements are taken into accumulators. */
#ifndef VECTORIZE_LANES_TERM_H
#define VECTORIZE_LANES_TERM_H

#include "vectorize/lanes/widen.h"

typedef enum {
    TERM_PLAIN,      /* x */
    TERM_GROUPED,    /* op(x, y), which adds up neighbouring lanes */
    TERM_BYTE_PAIRS, /* IR_DOT4 by way of pairs, which do not saturate */
    TERM_WORD_BITS,  /* the set bits of x, counted in whole words */
    TERM_COUNT,      /* the lanes where the guard holds, in a scalar */
    TERM_BITS,       /* the guard as a word, element e in bit e */
    TERM_SERIAL,     /* x, lane after lane, into a scalar */
    TERM_COMBINED,   /* x, by the combiner of `field`; an accumulator holds its parts in a row */
} TermForm;

typedef struct {
    TermForm form;
    const Kind *kind;
    IrOp op;
    Node *x, *y;
    Node *guard;    /* lanes where it is false are left out; may be NULL */
    Node *weight;   /* an induction, whose value in the earliest lane multiplies the whole vector */
    Node *factor;   /* multiplies the sums of a grouped term; may be NULL */
    IrType type;    /* of an accumulator's lanes */
    bool is_signed; /* how they are extended */
    bool from_zero; /* its accumulators begin as +0 */
    bool keeps_order; /* each lane is a whole float reduction of its own */
    bool negated;     /* before they are widened, so that two products of -32768 fit */
    IrBits scale;     /* multiplies the folded result */
    const Field *field;
} Term;

/* Whether each lane must stand for iterations that follow one another at even distances. */
static inline bool term_is_positional(const Term *term)
{
    return term->form == TERM_COMBINED && term->field->order == ORDER_RUNS;
}

static inline bool term_regroups(const Term *term)
{
    return term->kind->traits & KIND_ROUNDS && term->form != TERM_SERIAL && !term->keeps_order;
}

/* A reduction of nodes, as terms. Set the fields up to `from_zero`, and zero the rest. */
typedef struct {
    Graph *graph;
    const Kind *kind;
    IrType type;
    uint64_t elements; /* that an accumulator must be able to take in */
    unsigned run;      /* neighbouring lanes that belong together; 0 for all */
    bool passes_zeros; /* an extreme that no zero can change */
    bool from_zero;    /* a float sum that takes in +0, so that no zero's sign matters */

    VEC(Term) terms;
    IrBits each, all;  /* constants to add: for each element, and for each iteration */
    uint64_t capacity; /* elements before a narrow accumulator could overflow; 0 for no limit */
    unsigned splits;   /* that may still be made of the node being taken */
} Sum;

/* term.c. `guard` may be NULL. */
void sum_take(Sum *sum, Node *node, Node *guard);

/* accumulate.c */
/* Whether a chunk of `lanes` is followed by zeros, to fill the instruction that groups them. */
bool term_pads(const Term *term, unsigned lanes);
/* The accumulator for chunks of `lanes`; `compact` lets lanes be merged to fit a register. */
IrType term_accumulator(const Plan *plan, const Term *term, unsigned lanes, bool compact);
/* What an accumulator of `type` begins as. */
IrValue *term_neutral(IrBuilder *b, const Term *term, IrType type);
/* `accumulator` with the chunk's elements taken in. It may be NULL, for one that is neutral.
 * `distance` is the number of iterations since it last took any. */
IrValue *term_accumulate(Chunk *chunk, const Term *term, IrValue *accumulator, unsigned distance);
/* Two accumulators as one; `later` took its elements `distance` iterations after `earlier`. */
IrValue *term_combine(IrBuilder *b, const Term *term, IrValue *earlier, IrValue *later,
                      unsigned distance);

/* The parts of a combined term's accumulator. */
Held term_parts(IrBuilder *b, const Term *term, IrValue *accumulator);

#endif
