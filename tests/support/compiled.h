/* Machine code from IR, loaded into the test's own process. */
#ifndef SUPPORT_COMPILED_H
#define SUPPORT_COMPILED_H

#include "backend/backend.h"
#include "support/targets.h"

/* Cast it to the function's real type. */
typedef void AnyFunction(void);

/* Both verify the module, and leave no file behind. The first returns a handle from dlopen. */
void *compiled_load(IrModule *module, const Target *target);
const char *compiled_assembly(IrModule *module, const Target *target);

/* Fails the test if there is no such function. */
AnyFunction *compiled_function(void *library, const char *name);

#endif
