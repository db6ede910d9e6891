/* What the libFuzzer targets share. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "base/arena.h"

/* Each target defines this. To fail through the diagnostics is to refuse the input. */
void fuzz_one(Arena *arena, const SourceFile *source);

/* Takes `source` through every pass, as a file of that name. Aborts on an internal error. */
void fuzz_compile(Arena *arena, const SourceFile *source, const char *name);

#endif
