/* Loads a shared object from memory. */
#ifndef RUNTIME_LOAD_H
#define RUNTIME_LOAD_H

#include "base/arena.h"
#include "base/bytes.h"

/* A handle for dlsym and dlclose. Each call makes a copy with its own variables, and leaves neither
 * a file nor a descriptor. */
void *load_image(Arena *arena, Bytes image);

#endif
