/* A nest of two counted loops, whose inner one runs as long in each turn of the outer. */
#ifndef VECTORIZE_LOOP_GRID_H
#define VECTORIZE_LOOP_GRID_H

#include "vectorize/loop/cell.h"
#include "vectorize/loop/loop.h"

enum { GRID_MOST_ARRAYS = 16 };

/* The loads and stores through one pointer. */
typedef struct {
    Cell cell;
    Step down, across;       /* from row to row, and from column to column */
    bool in_inner, in_outer; /* where it is accessed */
    IrValue *first;          /* address */
} GridArray;

typedef struct {
    Survey *survey;
    const Loop *outer, *inner;
    IrValue *guard; /* the branch that skips the inner loop, or NULL */
    Recurrences *rows, *columns;
    VEC(GridArray) arrays;

    IrBuilder *b; /* ahead of the nest */
    IrBuilder early;
    Frame origin; /* of the outer loop */
    IrValue *row_count, *column_count;
} Grid;

/* The branch that skips a nest's inner loop, if its condition is the same in every turn. */
IrValue *grid_guard(const Loop *loop);

bool grid_find(Grid *grid, Survey *survey, const Loop *loop);
/* False unless every access has steps, and the nest has no other branches and no calls. */
bool grid_find_arrays(Grid *grid);
/* Whether a step of the inner loop is the same in every row. */
bool grid_is_even(const Grid *grid, Step across);
/* Whether each array that is written lies in an object of its own, as far as can be seen. */
bool grid_arrays_are_separate(const Grid *grid);
/* NULL if `value` is no access. */
GridArray *grid_array(const Grid *grid, const IrValue *value);

/* A new phi with the number of the loop's iteration. */
IrValue *grid_number(const Loop *loop);

/* Emits the counts at `b`, and jumps to `fallback` if either loop does not run or cannot tell. */
void grid_count(Grid *grid, IrBuilder *b, Join *fallback);
/* All that `extent` covers, as it moves through the nest by those steps. */
Extent grid_extent(Grid *grid, Extent extent, Step down, Step across);
/* Jumps to `fallback` if an array that is written overlaps another. */
void grid_check_arrays(Grid *grid, Join *fallback);

#endif
