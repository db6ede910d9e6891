/* A place in memory that a loop uses again and again, and that a register can stand for. */
#ifndef VECTORIZE_LOOP_CELL_H
#define VECTORIZE_LOOP_CELL_H

#include "analysis/loops.h"
#include "ir/build.h"

typedef struct {
    IrValue *pointer;
    IrType type;
    unsigned accesses, stores;
    IrValue *store; /* the last */
    IrValue *start; /* what it holds at first; NULL if that must be loaded */
    bool always_written, always_used;
} Cell;

/* Counts a load or store of the cell. False if its type is another. */
bool cell_note(Cell *cell, IrValue *access);

/* What an access does to a cell that holds `now`. `condition` is NULL for always. */
IrValue *cell_loaded(IrBuilder *b, IrValue *now, IrValue *condition);
IrValue *cell_after_store(IrBuilder *b, IrValue *now, IrValue *stored, IrValue *condition);
/* With `first`, which is for a cell that the source may never write, only a change is stored. */
void cell_write_back(IrBuilder *b, IrValue *pointer, IrValue *last, IrValue *first);

/* Takes the accesses out of the loop: the cell is read at `before` and written at `after`. The slot
 * that stands for it, if it is written, is added to `slots`. */
void cell_keep(const Cell *cell, const Loop *loop, IrBuilder *before, IrBuilder *after,
               IrValues *slots);

#endif
