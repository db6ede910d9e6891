/* Whether accesses to memory may change places. No other module decides that. Aliasing follows
 * from where a pointer comes from, never from types. */
#ifndef ANALYSIS_DEPENDENCE_H
#define ANALYSIS_DEPENDENCE_H

#include "analysis/predicate.h"

/* Within a nest. Each answer is yes, no, or yes if what it adds to `predicates` holds. */

/* From the iteration of one access to that of another. Either end may be ALL_ITERATIONS, with its
 * sign. */
typedef struct {
    int64_t least, most;
} Distance;

/* Whether `a` and `b` never touch one byte, with either writing it, in iterations that lie at
 * `distances` in the outermost `count` loops, which must be around both, and anywhere in the rest.
 */
bool dependence_is_ruled_out(const Nest *nest, const Access *a, const Access *b,
                             const Distance *distances, unsigned count, Predicates *predicates);

/* Whether `mover` may be done before `passed` throughout any `in_flight` consecutive iterations of
 * the root. That is all that a plan has under way at once: lanes, unrolling, tiles or a search. */
bool dependence_may_overtake(const Nest *nest, const Access *mover, const Access *passed,
                             int64_t in_flight, Predicates *predicates);

/* Whether the two are independent within each iteration of `level`, or with NULL of the nest. */
bool dependence_is_apart(const Nest *nest, const Access *a, const Access *b, const Level *level,
                         Predicates *predicates);

/* Whether `b` still follows `a` wherever they meet, if the outermost `count` loops go in another
 * order: `order` has the old depth of each. An access outside any of them is done within all. */
bool dependence_may_permute(const Nest *nest, const Access *a, const Access *b,
                            const unsigned *order, unsigned count, Predicates *predicates);

/* Whether `b` never meets `a` in a later iteration of the outermost `count` loops. An access
 * outside any of them is done within all. */
bool dependence_is_parallel(const Nest *nest, const Access *a, const Access *b, unsigned count,
                            Predicates *predicates);

/* Within straight-line code. Equal origins are compared by offset, so in a loop these answers hold
 * within one iteration, and across iterations only if either address is invariant. */

bool dependence_may_overlap(Addresses *addresses, Address a, uint64_t a_size, Address b,
                            uint64_t b_size);
/* Whether the two may change places, if what this adds to `predicates` holds. The nest needs no
 * levels. Accesses with different bases may have a reach, whose slack is a pitch. */
bool dependence_may_swap(const Nest *nest, const Access *a, const Access *b,
                         Predicates *predicates);
/* Whether the instruction `writer` may change any of `size` bytes at `address`. */
bool dependence_may_write(Addresses *addresses, IrValue *writer, Address address, uint64_t size);
/* Whether the instruction `reader` may read any of them. */
bool dependence_may_read(Addresses *addresses, IrValue *reader, Address address, uint64_t size);
/* Whether `writer` may change what is at `address` in any iteration of any loop. */
bool dependence_may_ever_write(Addresses *addresses, IrValue *writer, Address address);

#endif
