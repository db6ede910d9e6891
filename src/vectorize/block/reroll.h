/* Generated code has sums of many thousands of like terms. As loops they compile in no time. */
#ifndef VECTORIZE_BLOCK_REROLL_H
#define VECTORIZE_BLOCK_REROLL_H

#include "ir/ir.h"

/* Turns each long run of leaves at evenly spaced addresses into a scalar loop, with a table for any
 * constants that differ. Returns whether there was one. */
bool reroll_trees(IrFunction *function);

#endif
