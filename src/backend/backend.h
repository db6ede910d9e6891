/* IR to machine code, through libgccjit. Only the child process may call this. */
#ifndef BACKEND_BACKEND_H
#define BACKEND_BACKEND_H

#include "backend/debug_info.h"
#include "target/target.h"

typedef enum { OUTPUT_SHARED, OUTPUT_OBJECT, OUTPUT_ASSEMBLY } OutputKind;

/* Writes `module`, whose vector code is legal for `target`, to a new file in the private `folder`
 * and returns that file's path. With `may_vectorize`, GCC vectorises the functions that have no
 * vectors. `debug` may be NULL. Fails through the module's diagnostics. */
const char *backend_compile(IrModule *module, const Target *target, bool may_vectorize,
                            OutputKind kind, const char *folder, DebugInfo *debug);

#endif
