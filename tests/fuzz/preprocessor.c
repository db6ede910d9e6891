/* The preprocessor alone is much quicker, and gets further with text that is not C. */
#include "cfront/preprocess.h"
#include "fuzz.h"

void fuzz_one(Arena *arena, const SourceFile *source)
{
    preprocess(arena, source, &(Options){0});
}
