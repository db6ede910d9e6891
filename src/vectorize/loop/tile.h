/* Register tiles. The loop around a vectorised outer loop is unrolled and jammed, so that several
 * rows of output share what they have in common; and that is packed into a panel for the cache.
 *
 *     for (block of rows) for (vectors of j) for (block of k) {
 *         for (k in block) panel[k] = b[k][j...];
 *         for (rows in block) for (k in block) sums[rows][j...] += a[rows][k] * panel[k];
 *     }
 *
 * Each element still takes in its terms in the source's order. That is right if no element of the
 * output has to do with another.
 *
 * In a triangle, the columns are those of the longest row. Tiles that lie outside are skipped, and
 * each row has a mask for what is its own. */
#ifndef VECTORIZE_LOOP_TILE_H
#define VECTORIZE_LOOP_TILE_H

#include "vectorize/loop/outer.h"

/* Its name among the transformations. */
extern const char TILE[];

enum { MOST_TILE_ROWS = 8, MOST_TILE_VECTORS = 4 };

typedef struct {
    const Nest *nest;   /* whose root goes from row to row */
    Model *model;       /* of the loop in lanes */
    VEC(Node *) shared; /* of the leaf: what differs from lane to lane, but not from row to row */
    bool packs;         /* those, as the leaf is the only inner loop */
    bool is_triangle;
    int64_t shift; /* columns by which each row begins further on than the one before */
    Predicates predicates;

    /* From tile_plan. */
    const Plan *plan;
    unsigned lanes;
    bool masks; /* a row's last vector, which otherwise overlaps the one before */
} Tile;

/* NULL unless the loop's rows can be jammed, and have something in common. */
Tile *tile_find(Survey *survey, const Loop *loop, const Plan *plan, Attempt *attempt);
/* False if the plan does not suit the nest. Its accumulators are the vectors in a row. */
bool tile_plan(Tile *tile, const Plan *plan, Attempt *attempt);
/* The two at once; NULL unless there can be such tiles. */
Tile *tile_prepare(Survey *survey, const Loop *loop, const Plan *plan, Attempt *attempt);
/* The rows that the registers have room for, with so many vectors each; may be 0. */
unsigned tile_rows(const Tile *tile, unsigned vectors);
/* All that a tile of the plan rests on; none if that cannot be checked. */
Predicates tile_predicates(const Tile *tile);

/* jam.c */
/* On the stack, for all the tiles of a function. They begin as NULL. */
typedef struct {
    IrValue *panel, *partial;
} TileSlots;

/* One iteration of the innermost loop, from `state`, for pricing. `origin` is the root's. */
void tile_rehearse(const Tile *tile, Frame *origin, IrBuilder *b, IrValue **state);
/* The tiles go ahead of the nest, which stays for when a check fails. */
void tile_vectorize(const Tile *tile, TileSlots *slots);

#endif
