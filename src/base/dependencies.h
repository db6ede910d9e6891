/* The files that a compilation depends on. */
#ifndef BASE_DEPENDENCIES_H
#define BASE_DEPENDENCIES_H

#include "base/vec.h"

/* Each path at which a header was sought, once, with the bytes read. The text is NULL where there
 * was no file: one that appears there later changes the result as surely as an edit does. */
typedef VEC(const SourceFile *) Dependencies;

#endif
