/* An access to a row of a table, which a key picks in each iteration of a loop. */
#ifndef VECTORIZE_LOOP_KEYED_H
#define VECTORIZE_LOOP_KEYED_H

#include "analysis/nest.h"
#include "analysis/range.h"
#include "vectorize/lanes/frame.h"

enum { MOST_KEY_PARTS = 4 };

/* The address is what is invariant of the origin, plus the key times `unit`, plus an offset. */
typedef struct {
    const AddressOrigin *origin;
    const Loop *loop;
    AddressTerm parts[MOST_KEY_PARTS]; /* whose sum is the key */
    unsigned part_count;
    int64_t unit;
    Range keys; /* as signed i64s */
} Keyed;

bool keyed_find(const Nest *nest, const Access *access, Keyed *place);
/* These hold only as long as nothing changes what the keys are loaded from. */
bool keyed_same_key(const Keyed *x, const Keyed *y);
bool keyed_same_table(const Keyed *x, const Keyed *y);

/* `table[key] += term` on integers, perhaps under a condition, where the keys have some bound. */
typedef struct {
    Keyed place;
    const Access *load, *store;
    IrValue *term;
    int64_t entries; /* that the keys can name */
} KeyedSum;

/* `uses` counts uses by value id. */
bool keyed_find_sum(const Nest *nest, const uint32_t *uses, const Access *store, KeyedSum *sum);

/* An i64. */
IrValue *keyed_key(Frame *frame, const Keyed *place);
IrValue *keyed_address(IrBuilder *b, const Keyed *place, IrValue *key, int64_t offset);

#endif
