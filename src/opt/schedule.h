/* The loop transformations that a function may get, and has got. The planner builds a function
 * with and without each, and keeps what is cheaper. */
#ifndef OPT_SCHEDULE_H
#define OPT_SCHEDULE_H

#include "base/vec.h"

/* One transformation of the loops at one place in the source. */
typedef struct {
    const char *name; /* compared by address */
    Loc loc;
} Move;

typedef VEC(Move) Moves;

typedef struct {
    Arena *arena;
    Moves forbidden, made;
} Schedule;

/* What the cost model takes a loop to run if its count is not known. */
enum { ORDINARY_ITERATIONS = 256 };

/* A loop with a constant count gets one of these. To forbid either is to ask for the other. */
extern const char SCHEDULE_UNROLL[], SCHEDULE_KEEP_LOOP[];

/* Whether the move is among the first `count`. */
bool schedule_lists(const Moves *moves, uint32_t count, Move move);
/* Whether the move may be made; if so, it is noted as made. A NULL schedule allows all. */
bool schedule_take(Schedule *schedule, Move move);

#endif
