/* The targets that tests can run code for. */
#ifndef SUPPORT_TARGETS_H
#define SUPPORT_TARGETS_H

#include "target/target.h"

/* This architecture's target of that number, from the most basic to "native". NULL if there is
 * none, or if this machine cannot run its code. */
enum { COMPILED_TARGET_COUNT = 5, COMPILED_NATIVE = COMPILED_TARGET_COUNT - 1 };
const Target *compiled_target(Arena *arena, unsigned number);

#endif
