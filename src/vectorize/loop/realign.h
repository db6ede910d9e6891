/* Fewer loads across cache lines, in vector loops that read neighbouring elements. */
#ifndef VECTORIZE_LOOP_REALIGN_H
#define VECTORIZE_LOOP_REALIGN_H

#include "ir/ir.h"
#include "target/target.h"

void realign_loads(IrFunction *function, const Target *target);

#endif
