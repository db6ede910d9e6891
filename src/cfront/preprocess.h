/* The C preprocessor. */
#ifndef CFRONT_PREPROCESS_H
#define CFRONT_PREPROCESS_H

#include "base/dependencies.h"
#include "base/options.h"
#include "cfront/token.h"

/* Every token of the translation unit, then one TOKEN_END. */
Tokens preprocess(Arena *arena, const SourceFile *source, const Options *options);

/* As `preprocess`, and adds to `dependencies`. */
Tokens preprocess_with_dependencies(Arena *arena, const SourceFile *source, const Options *options,
                                    Dependencies *dependencies);

#endif
