#include "fuzz.h"

void fuzz_one(Arena *arena, const SourceFile *source)
{
    fuzz_compile(arena, source, "input.c");
}
