/* The files that a compilation depends on. */
#ifndef BASE_DEPENDENCIES_H
#define BASE_DEPENDENCIES_H

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/vec.h"

/* A path at which a header was sought. A file that appears there later changes the result as
 * surely as an edit does. */
typedef struct {
    const char *path;
    bool exists;
    Hash hash;
    /* Equal for the paths that lead to one file, which `#pragma once` can tell from a copy. */
    uint32_t file_number;
} Dependency;

/* Each path once, in the order in which they were tried. */
typedef VEC(Dependency) Dependencies;

/* Numbers files from 1 in the order in which they are first seen. `seen` starts zeroed. */
uint32_t dependencies_number_file(Arena *arena, Map *seen, const struct stat *status);

/* Whether a compiler would find the same now, from the current directory. */
bool dependencies_are_current(Arena *arena, const Dependencies *dependencies);

#endif
