/* Loads a shared object from memory. */
#ifndef RUNTIME_LOAD_H
#define RUNTIME_LOAD_H

#include "base/arena.h"
#include "runtime/debugger.h"

typedef struct {
    void *handle; /* for dlsym */
    DebugImage *image;
} Loaded;

/* Each call makes a copy with its own variables, and leaves neither a file nor a descriptor. */
Loaded load_image(Arena *arena, Bytes image);
void load_release(Loaded loaded);

#endif
