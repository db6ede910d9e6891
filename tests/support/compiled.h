/* Machine code from IR, loaded into the test's own process. */
#ifndef SUPPORT_COMPILED_H
#define SUPPORT_COMPILED_H

#include "backend/backend.h"

/* Cast it to the function's real type. */
typedef void AnyFunction(void);

/* Both verify the module, and leave no file behind. The first returns a handle from dlopen. */
void *compiled_load(IrModule *module, const Target *target);
const char *compiled_assembly(IrModule *module, const Target *target);

/* Fails the test if there is no such function. */
AnyFunction *compiled_function(void *library, const char *name);

/* This architecture's target of that number, from the most basic to "native". NULL if there is
 * none, or if this machine cannot run its code. */
enum { COMPILED_TARGET_COUNT = 5, COMPILED_NATIVE = COMPILED_TARGET_COUNT - 1 };
const Target *compiled_target(Arena *arena, unsigned number);

#endif
