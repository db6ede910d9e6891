/* Loads a shared object from memory. */
#ifndef RUNTIME_LOAD_H
#define RUNTIME_LOAD_H

#include "base/arena.h"
#include "base/bytes.h"

/* A handle for dlsym. Each call makes a copy with its own variables, and leaves neither
 * a file nor a descriptor. */
void *load_image(Arena *arena, Bytes image);
void load_release(void *handle);

#endif
