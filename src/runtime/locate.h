/* Finds foldjit-cc without the help of PATH. */
#ifndef RUNTIME_LOCATE_H
#define RUNTIME_LOCATE_H

#include "base/arena.h"

/* The absolute form of `configured` if that is not NULL, or else of $FOLDJIT_CC, or else the path
 * of the compiler that belongs to this library. The file may not exist. */
const char *locate_compiler(Arena *arena, const char *configured);

/* A copy of `path` that still holds after a change of directory. */
const char *locate_absolute(Arena *arena, const char *path);

#endif
