/* What the parts of the search for shuffles share: steps.c, search.c and permute.c. */
#ifndef LEGALIZE_PERMUTE_H
#define LEGALIZE_PERMUTE_H

#include "legalize/legalizer.h"

/* What a register of `size` bytes should hold. Picks count through the bytes of two sources of that
 * size in a row, and -1 stands for any byte. It is a key of the cache, so unused picks are 0. */
typedef struct {
    int8_t size;
    int8_t picks[MAX_REGISTER_BYTES];
} Permutation;

typedef enum {
    CHOICE_NONE,
    CHOICE_COUNT,  /* the immediate is one number */
    CHOICE_FIELDS, /* it has a field for each unit */
    CHOICE_TABLE,  /* a constant vector picks each unit */
} Choice;

/* How the rows of a role move bytes: in units, and in the same way within each group. */
typedef struct {
    unsigned role;
    unsigned widths; /* of a unit, in bytes, or-ed together */
    int group;       /* in bytes; 0 for the whole register */
    int sources;
    Choice choice;
    int field_bits;
} StepForm;

/* One instruction. */
typedef struct {
    const StepForm *form;
    const Instruction *row;
    int size, width;
    unsigned immediate;
} Step;

typedef VEC(Step) Steps;

typedef enum {
    RECIPE_FIRST, /* the first source as it is */
    RECIPE_SECOND,
    RECIPE_STEP,
    RECIPE_LOOKUPS, /* a look-up in each source that clears the other's bytes, and an `or` */
    RECIPE_SELECT,  /* by a constant mask of bytes */
    RECIPE_CHAIN,   /* `last`, with the results of `inputs` as its sources */
} RecipeKind;

/* A way to make a permutation from its two sources. */
typedef struct Recipe {
    RecipeKind kind;
    float cost;
    Step step;
    const Permutation *goal; /* for the kinds that need a constant vector */
    const struct Recipe *last, *inputs[2];
} Recipe;

static inline Permutation permutation_of_any(int size)
{
    Permutation p = {.size = (int8_t)size};
    for (int i = 0; i < size; i++)
        p.picks[i] = -1;
    return p;
}

/* False if byte `at` already has another pick. */
static inline bool permutation_want(Permutation *p, int at, int pick)
{
    if (p->picks[at] < 0)
        p->picks[at] = (int8_t)pick;
    return p->picks[at] == pick;
}

/* `size` bytes in lanes as wide as a unit, or of 64 bits. */
static inline IrType step_type(int size, int width)
{
    return sized(ir_int_type(8 * (unsigned)(width < 8 ? width : 8)), (unsigned)size);
}

/* steps.c */
/* Those that `target` has for registers of `size` bytes, without their immediates. */
Steps steps_of_target(Arena *arena, const Target *target, int size);
/* The byte of its operands that `step`, which takes no table, puts at `at`; or -1. */
int step_source(const Step *step, int at);
/* Sets the immediate so that `step` gives `goal`, if it can. With `is_single`, both of its operands
 * are the goal's only source. */
bool step_match(Step *step, const Permutation *goal, bool is_single);
/* Sets the immediate so that the result holds, anywhere, all the bytes that `goal` picks. */
bool step_cover(Step *step, const Permutation *goal);

/* search.c: the cheapest recipe that was found, or NULL if the target has no way. */
const Recipe *search_permutation(const Target *target, const Permutation *goal);

#endif
