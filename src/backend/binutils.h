/* Runs `as` and `ld` directly: libgccjit's own driver is slower and changes signal handlers. */
#ifndef BACKEND_BINUTILS_H
#define BACKEND_BINUTILS_H

#include "backend/tool.h"
#include "ir/ir.h"

/* Starts out zeroed but for the first two. The functions below fail through the module. */
typedef struct {
    const IrModule *module;
    bool keeps_relocations; /* the library moves the debug information by them */
    const char *assembly, *object, *shared;
    Tool assembler, linker;
} Binutils;

/* Loading the two programs takes longer than their work, so they are started before the file
 * `assembly` is written. */
void binutils_start(Binutils *tools, const char *folder, const char *assembly, bool will_link);

/* Fails unless the file is whole: libgccjit reports success if the disk fills as it closes it. */
void binutils_check_assembly(Arena *arena, const char *path);

/* In this order. Each writes a file in the folder and returns its path. */
const char *binutils_assemble(Binutils *tools);
const char *binutils_link(Binutils *tools);

/* Ends whichever is still waiting after a failure. */
void binutils_stop(Binutils *tools);

#endif
