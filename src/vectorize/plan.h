/* What the cost model decides and the vectoriser obeys. */
#ifndef VECTORIZE_PLAN_H
#define VECTORIZE_PLAN_H

#include "target/costs.h"

/* KNOB(name, settings). Setting 0 is the usual best; the cost model tries the others. */
#define KNOBS(KNOB)                                                                                \
    KNOB(LAYERS, 5)       /* a CutRule */                                                          \
    KNOB(ABREAST, 2)      /* the like trees of a pack take a lane each */                          \
    KNOB(BY_ROWS, 2)      /* each row of a run of stores has vectors of its own */                 \
    KNOB(LOOSE, 2)        /* group leaves that differ by an identity */                            \
    KNOB(FACTORS, 2)      /* group any floats that are multiplied by constants */                  \
    KNOB(REPEATS, 2)      /* the leaves that come from one element stand side by side */           \
    KNOB(SMALL_GROUPS, 3) /* groups of at least 4, 2 or 8 leaves are widened */                    \
    KNOB(APART, 2)        /* a loop's leaves are widened one by one, though they are neighbours */ \
    KNOB(WORD_DOTS, 2)    /* bytes are not multiplied as bytes */                                  \
    KNOB(NO_PAIRS, 2)     /* lanes are extended before they are multiplied or added */             \
    KNOB(INNER_SCALES, 2) /* a factor that neighbours share multiplies each of them */             \
    KNOB(FOLD_FIRST, 2)   /* trees within a sum are folded before they are scaled */               \
    KNOB(TRANSPOSE, 2)    /* lanes from rows that lie apart are loaded by blocks */                \
    KNOB(ZIPPED, 2)      /* every other element is taken in the order of shuffles within blocks */ \
    KNOB(TAIL, 5)        /* a Tail */                                                              \
    KNOB(ABSENT_ROWS, 2) /* the last rows share one vector, which they do not fill */              \
    KNOB(ROWS, 2)        /* the rows of a group run on, with no piece of a vector to each */       \
    KNOB(PIECES, 7)      /* halvings of the lanes that each tree of a batch gets */                \
    KNOB(COLUMNS, 2)     /* the trees of a batch lie side by side, for several leaves in a row */  \
    KNOB(WHOLE_ROWS, 2)  /* short rows are loaded whole, and then taken apart */                   \
    KNOB(UNSHIFTED, 2)   /* rows are loaded again, though a vector has all but one of them */      \
    KNOB(DIFFERENCES, 2) /* a sum of differences is not taken as the difference of two sums */     \
    KNOB(FEWER_LANES, 4) /* halvings of the iterations or stores that a batch does at once */

typedef enum {
#define KNOB(name, settings) KNOB_##name,
    KNOBS(KNOB)
#undef KNOB
        KNOB_COUNT
} Knob;

/* Where a batch's leaves lie across its trees, the first settings of PIECES give 1 lane and 2. */
enum { SMALL_PIECES = 2 };

/* Where the graph under a pack is cut into layers. */
typedef enum {
    CUT_NOWHERE,
    CUT_SHARED,      /* at values that several expressions use */
    CUT_ABOVE_LOADS, /* the same, but those that come straight from loads are computed again */
    CUT_HALVES,      /* also at both operands of an operation, if they are computed alike */
    CUT_REUSED,      /* at all values that are used twice, even by one expression */
    CUT_RULES
} CutRule;

/* How the leaves that do not fill a vector are taken. */
typedef enum {
    TAIL_OVERLAP,      /* the narrowest vector that holds them, ending at the last */
    TAIL_SPLIT,        /* ever narrower vectors */
    TAIL_MASK,         /* the narrowest vector that holds them, with lanes switched off */
    TAIL_WIDE_OVERLAP, /* the same two at the full width */
    TAIL_WIDE_MASK,
} Tail;

typedef struct {
    const Target *target;
    unsigned width;        /* bits, for the narrowest elements that are loaded */
    unsigned accumulators; /* of a loop: a power of two */
    unsigned long_steps;   /* a run of more takes the long path; with 1 there is none */
    unsigned count;        /* of the loop's iterations, if that is a small constant; else 0 */
    unsigned longest_leaf; /* of a nest by columns: a longer inner loop is better in lanes; or 0 */
    bool ladder;           /* a short run takes its steps by 4, 2 and 1 */
    uint8_t settings[KNOB_COUNT];
    bool is_fixed;    /* it depends on the source alone, and so does the order of its float sums */
    bool is_for_rows; /* of a nest, whose accumulators are folded together and so must be vectors */
} Plan;

/* One carrying out of a plan, and what that has shown. */
typedef struct {
    bool is_rehearsal;  /* its code is only priced, and must stay in one block */
    bool regroups;      /* it has regrouped a float sum or product */
    unsigned consulted; /* a bit for each knob that has mattered */
} Attempt;

static inline unsigned power_of_two_above(unsigned n)
{
    return n <= 1 ? 1 : 1U << (32 - __builtin_clz(n - 1));
}

#endif
