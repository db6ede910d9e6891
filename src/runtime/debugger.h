/* Shows loaded code to gdb and lldb, through their interface for JIT compilers. */
#ifndef RUNTIME_DEBUGGER_H
#define RUNTIME_DEBUGGER_H

#include "base/bytes.h"

#include <stdint.h>

/* The layout is that of `struct jit_code_entry` in gdb's manual. */
typedef struct DebugImage {
    struct DebugImage *next, *previous;
    char *data;
    uint64_t size;
} DebugImage;

/* Lists a copy of a shared object that has been loaded at `base`, with every address in it made
 * absolute. NULL if memory ran out. Both calls must be made within the fork guard. */
DebugImage *debugger_add(Bytes image, uintptr_t base);
/* Before the code is unloaded. */
void debugger_remove(DebugImage *image);

/* Leaves a shared object as it is for the loader, and empty for a debugger. */
void debugger_hide_sections(char *image);

#endif
