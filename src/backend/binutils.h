/* Runs `as` and `ld` directly: libgccjit's own driver is slower and changes signal handlers. */
#ifndef BACKEND_BINUTILS_H
#define BACKEND_BINUTILS_H

#include "backend/tool.h"
#include "ir/ir.h"

/* Starts out zeroed but for `module`, through whose diagnostics the functions below fail. */
typedef struct {
    const IrModule *module;
    const char *object, *shared;
    Tool assembler, linker;
} Binutils;

/* Loading the two programs takes longer than their work, so they are started before the file
 * `assembly` is written. */
void binutils_start(Binutils *tools, const char *folder, const char *assembly, bool will_link);

/* In this order. Each writes a file in the folder and returns its path. */
const char *binutils_assemble(Binutils *tools);
const char *binutils_link(Binutils *tools);

/* Ends whichever is still waiting after a failure. */
void binutils_stop(Binutils *tools);

#endif
