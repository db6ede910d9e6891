/* The flags that a project's build gives to gcc, other than those that take a value. */
#ifndef BASE_GCC_FLAGS_H
#define BASE_GCC_FLAGS_H

#include "base/options.h"

/* Applies `flag`, or fails if foldjit cannot do as it asks. False if it is not known. */
bool gcc_flags_apply(Arena *arena, Options *options, const char *flag);

#endif
