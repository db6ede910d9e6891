/* The one widener: turns nodes into vector IR, a vector of elements at a time. */
#ifndef VECTORIZE_LANES_WIDEN_H
#define VECTORIZE_LANES_WIDEN_H

#include "vectorize/lanes/frame.h"
#include "vectorize/lanes/graph.h"

/* A vector that one step of a loop hands to the next, for a NODE_PREVIOUS or a NODE_SCAN. */
typedef struct {
    const Node *node;
    IrValue *vector;
    unsigned iterations; /* in a step */

    /* Of a scan: what its latest chunk began from; and its latest step, from the element `first`.
     */
    IrValue *before, *step;
    unsigned first;
} Carried;

typedef VEC(Carried) CarriedList;

/* Iterations of an inner loop that run one after another, and the blocks that they share. */
typedef struct {
    unsigned count, now;
    Map blocks;
} Turns;

/* The elements that one vector holds. */
typedef struct {
    Graph *graph;
    IrBuilder *b;
    unsigned period, lanes;
    int elements[MAX_LANES]; /* -1 where a lane has none */
    uint64_t on;             /* lanes that count; one that has an element may be loaded anyway */

    /* In a loop. */
    Frame *origin;
    IrValue *iteration;   /* of element 0 */
    IrValue *from, *to;   /* of the iterations from there, only these count; NULL is no limit */
    bool exist;           /* the others are real iterations too */
    bool are_stale;       /* but what they read may have been overwritten since they ran */
    bool is_step;         /* it has all the iterations that those limits can name */
    CarriedList *carried; /* NULL if steps are not taken in turn */
    Turns *turns;         /* within a nest's inner loop, else NULL */

    IrValue *range; /* the mask of `from` and `to`, once made */
    Map values;
} Chunk;

/* A chunk in the same place as `model`, of the `lanes` elements from `first` on. */
Chunk chunk_of(const Chunk *model, unsigned period, unsigned first, unsigned lanes);
/* The earliest that it has, which is in its last lane if it runs backwards. */
int chunk_first_iteration(const Chunk *chunk);
void chunk_set(Chunk *chunk, const Node *node, IrValue *vector);

/* The mask of the lanes that count, or NULL if all do. */
IrValue *chunk_mask(Chunk *chunk);
/* The mask of the lanes whose iterations run, or NULL if all do. */
IrValue *chunk_running(Chunk *chunk);
/* One of those two: the lanes in which nodes with `traits` have the source's values. */
IrValue *chunk_true_lanes(Chunk *chunk, unsigned traits);
/* Whether the lanes that run but do not count have the node's true values too. */
bool chunk_may_repeat(const Chunk *chunk, const Node *node);
/* `scalars` has NULL for a lane that may hold anything. */
IrValue *vector_of(IrBuilder *b, IrType type, IrValue *const *scalars, unsigned lanes);
/* The address of a zero of up to 64 bits, for a lane that is off to read. */
IrValue *zero_in_memory(IrFunction *function);
/* Either mask may be NULL. */
IrValue *mask_both(IrBuilder *b, IrValue *x, IrValue *y);
IrValue *mask_const(IrFunction *function, unsigned lanes, uint64_t bits);
/* A bit for each lane, as an i64. */
IrValue *mask_bits(IrBuilder *b, IrValue *mask);

/* The number of the first or the last set bit of `bits`, an i64 that is not 0. */
IrValue *mask_position(IrBuilder *b, IrValue *bits, bool last);

IrValue *widen(Chunk *chunk, Node *node);

/* What a NODE_PREVIOUS is in the frame's iteration, in every lane. */
IrValue *widen_before(Frame *frame, const Node *previous, unsigned lanes);

/* The address that the load or store `access` has in an iteration of the chunk. */
IrValue *chunk_address(Chunk *chunk, const IrValue *access, Step step, int64_t iteration);

/* pointers.c: `bytes` on from the address of a load or a store. Within a pack, all that want one
 * place get one pointer, so that their loads are shared. */
IrValue *pack_pointer(Graph *graph, IrBuilder *b, const IrValue *access, int64_t bytes);
/* load.c */
/* Whether one instruction loads such elements under a mask. */
bool target_masks_loads(const Target *target, IrType element);
IrValue *widen_load(Chunk *chunk, const Node *node);
/* bitmap.c */
IrValue *widen_bitmap(Chunk *chunk, const Node *node);
/* table.c */
IrValue *widen_table(Chunk *chunk, const Node *node);
/* spread.c */
IrValue *widen_spread(Chunk *chunk, const Node *node);
/* permute.c */
IrValue *widen_permute(Chunk *chunk, const Node *node);
/* The node's `count` elements in the order that needs the cheapest permutes beneath it. It emits
 * the layers that it looks at, in the chunk's place. */
int *lane_order(const Chunk *chunk, const Node *node, unsigned count);
/* For a chunk whose order is free: if the node loads every other element, takes them in the order
 * in which no shuffle has to leave its block. */
void chunk_zip(Chunk *chunk, const Node *node);
/* scan.c */
/* How many lanes are scanned before the running value is handed on. */
unsigned scan_lanes(const Plan *plan, const Node *scan);
/* What is carried into a first step of so many `iterations`, given the recurrences' `values`. */
IrValue *widen_scan_start(IrBuilder *b, const Graph *graph, const Node *scan,
                          IrValue *const *values, unsigned iterations);
/* The lane of `x` for the last iteration that counts, in a chunk that has one to each lane. */
IrValue *chunk_last_value(Chunk *chunk, IrValue *x);
IrValue *widen_scan(Chunk *chunk, const Node *node);
IrValue *widen_scan_before(Chunk *chunk, const Node *node);
/* batch.c */
IrValue *widen_batch(Chunk *chunk, const Node *node);

/* Lanes `first`, `first + stride` and so on, of two vectors in a row; `y` may be NULL. */
IrValue *vector_pick(IrBuilder *b, IrValue *x, IrValue *y, unsigned lanes, int first, int stride);
/* Makes a float lane that may hold anything repeat the lane before. A shuffle could otherwise fill
 * it with pieces of floats, which are often subnormal and slow to compute on. */
void picks_fill(IrType type, int *picks, unsigned lanes);
/* The lower or upper half, which of two lanes is a scalar. */
IrValue *vector_half(IrBuilder *b, IrValue *x, unsigned which);
/* All the vectors in a row, followed by unspecified lanes up to a power of two. */
IrValue *vector_join(IrBuilder *b, IrValue *const *vectors, unsigned count);

/* `mask` may be NULL. */
void vector_store(IrBuilder *b, IrValue *pointer, IrValue *value, IrValue *mask);

static inline uint64_t low_lanes(unsigned count)
{
    return count < MAX_LANES ? ((uint64_t)1 << count) - 1 : ~(uint64_t)0;
}

/* How many of the node's elements make a vector of the plan's width. */
unsigned node_lanes(const Plan *plan, const Node *node);

/* For a debugger, builds at the line of the node's first member. Returns the place to go back to.
 */
Loc chunk_move_to(Chunk *chunk, const Node *node);

/* indexed.c */
IrValue *widen_indexed(Chunk *chunk, const Node *node);

#endif
