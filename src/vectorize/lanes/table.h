/* Loads from a table that is small enough to be held in registers. */
#ifndef VECTORIZE_LANES_TABLE_H
#define VECTORIZE_LANES_TABLE_H

#include "analysis/address.h"
#include "analysis/range.h"

enum { MOST_ENTRIES = 256 };

/* The entries that a load may read. */
typedef struct {
    IrValue *base;
    const AddressTerm *index;
    int64_t lowest;   /* that the index can be */
    int64_t offset;   /* of that entry, from the base */
    unsigned entries; /* 0 if the load is no look-up */
    bool is_whole;    /* they all lie within one variable */
} Table;

/* An index is bounded by its range, and by the variable that it points into. */
Table table_of(Address address, IrType type);
Table table_of_load(Addresses *addresses, const IrValue *load);

/* Of 0, and of the entries of a constant table of integers. */
Range table_range(const Table *table, IrType type);

/* The entries that must be readable in a local table, so that it can be loaded by registers. */
unsigned table_padded_entries(const Table *table, IrType type);
/* Whether it is constant, or local and padded so. */
bool table_is_ready(const Table *table, IrType type);

#endif
