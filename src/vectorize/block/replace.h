/* Puts vector code in the place of the scalar code of a pack. */
#ifndef VECTORIZE_BLOCK_REPLACE_H
#define VECTORIZE_BLOCK_REPLACE_H

#include "vectorize/block/pack.h"

/* The instructions that only the pack needs, with definitions before uses. */
IrValues pack_own_code(const Survey *survey, const Pack *pack);

/* Makes the survey count uses as it would with `code` in the place of the pack. */
void pack_retire(const Survey *survey, const Pack *pack, const IrValues *own_code,
                 const IrBlock *code);

/* A value that is computed again, out of the way, when the vector code cannot be trusted. */
typedef struct {
    IrValue *select; /* stands for the branch until the blocks may be split */
    IrBlock *cold;
} Redo;

typedef VEC(Redo) Redos;

/* Replacements are left to be applied, and dead code to be removed. */
void pack_replace(Graph *graph, const Pack *pack, const IrValues *own_code, Redos *redos);

/* Turns the selects into branches, once the survey is no longer needed. */
void redos_branch(const Redos *redos);

/* Lists in `users`, which starts empty, all that is computed from `root` before `place`. False if
 * any of it cannot wait until there, or if `place` itself needs it. */
bool pack_find_users(Arena *arena, const IrValue *root, const IrValue *place, IrValues *users);

#endif
