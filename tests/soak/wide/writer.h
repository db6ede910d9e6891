/* The state of the wide generator while it writes one kernel. A loop's text stays in pieces until
 * the loop is closed, so that a statement can add a variable or a step to any loop around it.
 *
 * C leaves open the order of a call's arguments. So that a seed means the same everywhere, at most
 * one argument of a call may draw a random number. */
#ifndef SOAK_WIDE_WRITER_H
#define SOAK_WIDE_WRITER_H

#include "differential/kernel.h"

enum { DEEPEST_NEST = 4, SLOT_COUNT = 128 };

/* Ways to stray from the plainest C. Each is rare, but a kernel has a taste for one or two. */
typedef enum {
    ODD_TYPE,
    ODD_COUNTER, /* its type, direction and step */
    ODD_BOUND,
    ODD_WRAP,
    ODD_WALK, /* pointers and secondary counters */
    ODD_INDEX,
    ODD_TERM,
    ODD_CONDITION,
    ODD_FEEDBACK, /* an accumulator is read within its loop */
    ODD_STORE,
    ODD_IN_PLACE,
    ODD_EXIT,
    ODD_SENTINEL,
    ODD_COUNT,
} Oddity;

typedef struct {
    const char *text;
    Type type;
    unsigned depth;  /* how many loops are around its declaration */
    bool is_running; /* an open loop updates it */
    unsigned length; /* if it is an array */
} Variable;

typedef VEC(Variable) Variables;

/* An element of a buffer. */
typedef struct {
    const char *lvalue;
    unsigned buffer;
    const char *index; /* NULL if it is reached through a pointer */
} Place;

typedef enum {
    LOOP_ROLLED,
    LOOP_UNROLLED, /* the body is repeated, with numbers for the '#' that is its counter */
    LOOP_TREE,     /* likewise, but the body is an expression */
} LoopKind;

typedef struct {
    LoopKind kind;
    const char *counter, *count;
    unsigned copies; /* the count, if that is constant */
    const char *start, *test, *step;
    const char *before, *body, *last, *other_steps; /* lines, in their order */
    const char *label;                              /* after the loop, if something jumps there */
    bool continues;
    bool is_plain;     /* the counter stays from 0 to below the count */
    Place cursor;      /* what a loop over a pointer or up to a zero is looking at */
    Place latest;      /* the last element loaded */
    Variables results; /* what is to be used after the loop */
} Loop;

typedef struct {
    Arena *arena;
    Random random;
    Kernel kernel;
    Loop loops[DEEPEST_NEST + 2]; /* the first is the function itself, and the last for a tree */
    unsigned depth;
    unsigned rank[DEEPEST_NEST + 2]; /* the loop with the highest runs along a row */
    Variables variables;
    Variable focus; /* a result that the next statement should use, if it has text */
    unsigned percent[ODD_COUNT], lasting_percent;
    Type data_type, index_type;
    unsigned restrict_percent, names, result_count;
    bool regrouped, approximates;
    bool is_dense; /* as linear algebra is: deep, with each array over some of the loops */
} Writer;

/* The text for each `$x` of a pattern, by its letter. */
typedef struct {
    const char *of[SLOT_COUNT];
} Slots;

#define TEXT(w, ...) arena_format((w)->arena, __VA_ARGS__)
#define ONE_OF(w, type, ...) RANDOM_OF(&(w)->random, type, __VA_ARGS__)
#define TEXT_OF(w, ...) ONE_OF(w, const char *, __VA_ARGS__)

static inline bool chance(Writer *w, unsigned percent)
{
    return random_below(&w->random, 100) < percent;
}

/* A taste fades as it is met, since a kernel that is odd everywhere is seldom vectorised. */
static inline bool is_odd(Writer *w, Oddity oddity)
{
    if (!chance(w, w->percent[oddity]))
        return false;
    w->percent[oddity] = w->percent[oddity] * w->lasting_percent / 100;
    return true;
}

/* From `low` to `high`, both included. */
static inline unsigned between(Writer *w, unsigned low, unsigned high)
{
    return low + random_below(&w->random, high - low + 1);
}

static inline Loop *innermost(Writer *w)
{
    return &w->loops[w->depth];
}

/* writer.c */
void add_line(Writer *w, const char **lines, const char *line);
void say(Writer *w, const char *line);
const char *new_name(Writer *w, const char *stem);
const char *bare(Writer *w, const char *expression);    /* without its outer parentheses */
const char *checked(Writer *w, const char *expression); /* see CHECKED in trace.h */
const char *with_number(Writer *w, const char *text, unsigned number);
const char *parameter(Writer *w, const char *name, Type type, Role role);
Type some_integer_type(Writer *w);
Type nearby_type(Writer *w, Type type);
/* Declares a variable just before the loop at `level`. */
Variable declare_before(Writer *w, unsigned level, Type type, const char *stem, const char *value);
/* Calls `write` as though the loops from `level` inwards were not open. */
const char *outside(Writer *w, unsigned level, const char *(*write)(Writer *, Type), Type type);

/* places.c */
unsigned input_buffer(Writer *w, Type type);
unsigned output_buffer(Writer *w, Type type);
unsigned table_buffer(Writer *w, const char *name, Type type, Values values);
Type type_at(const Writer *w, Place place);
const char *loaded(Writer *w, Place place);
const char *stored(Writer *w, Place place);
/* `levels` has a bit for each loop whose counter takes part. */
unsigned all_levels(const Writer *w);
Place place_in(Writer *w, unsigned buffer, unsigned levels);
Place input_place(Writer *w, Type type);
Place output_place(Writer *w, Type type, unsigned levels);
Place element_at(Writer *w, unsigned buffer, const char *index);

/* indices.c */
const char *index_over(Writer *w, unsigned levels);
const char *index_offset(Writer *w);
const char *counter_start(Writer *w, Type type);
Type counter_type(Writer *w);
/* Makes `name` advance with the loop at `level`, and with some of those from `first` to there. */
void add_steps(Writer *w, const char *name, unsigned first, unsigned level, const char *step);
const char *pitch_of(Writer *w, unsigned level);

/* expressions.c */
const char *expand(Writer *w, const char *pattern, Type type, Slots *slots);
const char *constant_of(Writer *w, Type type);
const char *invariant_of(Writer *w, Type type);
const char *term_of(Writer *w, Type type);
const char *condition_of(Writer *w);

/* loops.c */
void open_loop(Writer *w, LoopKind kind, bool is_innermost);
/* A loop from 0 up to a constant. */
void open_plain_loop(Writer *w, unsigned count);
/* Returns the loop's results. */
Variables close_loop(Writer *w);
const char *tree_of(Writer *w, Type type, const char *pattern, const char *leaf);

/* folds.c */
void write_fold(Writer *w);
void write_tree(Writer *w);

/* statements.c */
void write_body(Writer *w);
void write_extra(Writer *w);
void say_maybe_guarded(Writer *w, const char *lines);
void use_results(Writer *w, Variables results);

#endif
