/* What the parts of the generator share. Like terms are made by running one generator again from
 * the same random state at another position. */
#ifndef SOAK_GENERATOR_H
#define SOAK_GENERATOR_H

#include "base/map.h"
#include "soak/generate.h"

enum { INPUT_COUNT = 3 };

/* The range holds every value that it can have. A float's bounds its size, and is kept only where
 * sums are regrouped. */
typedef struct {
    const char *text;
    Type type;
    IrSigned lo, hi;
} Expr;

/* What an array's index follows in a nest. */
typedef enum { AXIS_BOTH, AXIS_INNER, AXIS_OUTER, AXIS_COUNT } Axis;

typedef struct {
    Buffer *buffer;
    unsigned stride;
    Axis axis;
    bool reversed, wraps;
    const char *spacing; /* a variable that is the stride, and at most `stride`; or NULL */
} Array;

/* The element being worked on: `variable + lane`. It is at most `reach + step * (size - 1)`. */
typedef struct {
    const char *variables[AXIS_COUNT]; /* NULL where it is a constant */
    const char *last;                  /* the greatest that it gets, or NULL if unknown */
    unsigned lane, reach, step;
    bool walks; /* the arrays' pointers move along instead */
} Position;

/* Some reductions, and the statements around them. */
typedef struct {
    const char *before, *body;
    VEC(Expr) results;
    Map declared;
    bool may_leave, may_skip; /* by `break` and by `continue` */
} Scope;

typedef struct {
    Arena *arena;
    Random random;
    Kernel *kernel;
    bool regrouped;
    IrSigned terms; /* the most that one accumulator takes */
    Array inputs[INPUT_COUNT];
    VEC(Array) walked;
    Position at;
    Scope *scope;
    unsigned name; /* the number in the current reduction's variables */
    unsigned last_input;
    unsigned habit, habit_depth; /* unless 0, `habit` picks a rule that half of the terms use */
    VEC(Expr) earlier;           /* results of the loop or block before */
    const char *prologue;
} Generator;

#define TEXT(g, ...) arena_format((g)->arena, __VA_ARGS__)
#define APPEND(g, lines, ...)                                                                      \
    ((lines) = TEXT(g, "%s%s\n", (lines) ? (lines) : "", TEXT(g, __VA_ARGS__)))
#define BELOW(g, limit) random_below(&(g)->random, limit)
#define ONE_IN(g, count) random_one_in(&(g)->random, count)
#define ONE_OF(g, type, ...) RANDOM_OF(&(g)->random, type, __VA_ARGS__)
#define WORD(g, ...) ONE_OF(g, const char *, __VA_ARGS__)

/* Starts a sequence of choices that can be made again. */
static inline void generator_replay(Generator *g, uint64_t seed)
{
    g->random = (Random){seed};
    g->last_input = INPUT_COUNT;
}

/* arithmetic.c: C's operators, made unsigned where they might overflow. */
Expr expr_whole(const char *text, Type type);
Expr expr_number(Generator *g, IrSigned number);
Expr expr_cast(Generator *g, Expr x, Type type);
Expr expr_binary(Generator *g, Expr x, char op, Expr y);
Expr expr_select(Generator *g, const char *condition, Expr x, Expr y);
IrSigned expr_size(Expr x);
bool expr_fits(Expr x, Type type);
Type type_promoted(Type type);
Type type_unsigned(Type type);
/* Whole numbers up to this size are exact in it. */
IrSigned type_exact_limit(Type type);

/* operand.c */
Type any_integer_type(Generator *g);
Type any_real_type(Generator *g);
Expr operand_position(Generator *g);
/* An element at the current position, to be read or written. */
Expr operand_element(Generator *g, Array array);
/* The current position itself, as an index that `array` has room for. */
const char *operand_index(Generator *g, Array array);
Expr operand_input(Generator *g);
/* Of an array beside the inputs, which it makes if need be. */
Expr operand_extra(Generator *g, Buffer buffer);
/* A value that is not known until the call, and does not change in it. */
Expr operand_scalar(Generator *g, Type type, Values values);
Expr operand_constant(Generator *g, Type type);
Expr operand_looked_up(Generator *g, Expr index);
Expr operand_gathered(Generator *g, Type type, Expr index);
const char *operand_bit(Generator *g);

/* term.c: expressions of the elements at the current position. */
Expr term_integer(Generator *g, unsigned depth);
Expr term_real(Generator *g, Type type, unsigned depth);
Expr term_any(Generator *g);
const char *term_condition(Generator *g, unsigned depth);
/* Made so that `g->terms` of them can be summed or multiplied in `type`. */
Expr term_summable(Generator *g, Expr x, Type type);
Expr term_factor(Generator *g, Type type);

/* reduction.c. Each call adds one update to the scope, and the first for a name declares it. */
void reduction_add(Generator *g);
/* The same for an accumulator that is element `column` of an array. */
void reduction_by_column(Generator *g, const char *column);
/* Folds or stores a result of an inner scope. */
void reduction_take(Generator *g, Expr value);

/* network.c: butterflies over the first `lanes` positions, which are stored or summed. */
void network_add(Generator *g, unsigned lanes);

/* packed.c: the lines of a dot product with quantised weights, which has inputs of its own. */
const char *packed_dot(Generator *g);

/* tree.c: one expression over the first `lanes` positions. */
void tree_add(Generator *g, unsigned lanes);
/* Which positions to take, in what order. Returns how many: at most twice `lanes`. */
unsigned tree_order(Generator *g, unsigned lanes, unsigned *order);

#endif
