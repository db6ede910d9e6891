/* Like phis as seeds: they go into a local array while packs are planned, and come out as vectors.
 */
#ifndef VECTORIZE_BLOCK_PHIS_H
#define VECTORIZE_BLOCK_PHIS_H

#include "base/map.h"
#include "ir/ir.h"

typedef struct {
    IrValue *array;
    IrType element;
    unsigned count;
    const IrBlock *loop; /* the block of a loop that computes their next values; NULL at a join */
    Loc loc;             /* of that loop */
} PhiGroup;

typedef VEC(PhiGroup) PhiGroups;

/* Moves each group of like phis to an array. `ignored` has the ids of blocks to leave alone. */
PhiGroups phis_to_arrays(Arena *arena, IrFunction *function, const Map *ignored);

/* The group whose array `pointer` points into, or NULL. `groups` may be NULL. */
const PhiGroup *phi_group_at(const PhiGroups *groups, const IrValue *pointer);

/* Removes the arrays, whose phis become vectors as wide as those that are stored there. */
void phis_from_arrays(IrFunction *function, PhiGroups groups);

#endif
