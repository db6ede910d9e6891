/* Accesses of straight-line code that lie in the rows of one array, taken together. */
#ifndef VECTORIZE_BLOCK_PLANES_H
#define VECTORIZE_BLOCK_PLANES_H

#include "analysis/dependence.h"

typedef struct Planes Planes;

/* `accesses` are all of one stretch of code, which makes each of them. */
Planes *planes_find(const Nest *nest, IrFunction *function, const Access *accesses, uint32_t count);
/* As dependence_may_swap for two of those, by their numbers, but with checks that serve for all the
 * rows of their arrays. */
bool planes_may_swap(const Planes *planes, uint32_t one, uint32_t other, Predicates *predicates);

#endif
