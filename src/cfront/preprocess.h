/* The C preprocessor. */
#ifndef CFRONT_PREPROCESS_H
#define CFRONT_PREPROCESS_H

#include "base/options.h"
#include "cfront/token.h"

/* Every token of the translation unit, then one TOKEN_END. */
Tokens preprocess(Arena *arena, const SourceFile *source, const Options *options);

/* Each path at which a header was sought, once, with the bytes read. The text is NULL where there
 * was no file: one that appears there later changes the result as surely as an edit does. */
typedef VEC(const SourceFile *) Dependencies;

/* As `preprocess`, and adds to `dependencies`. */
Tokens preprocess_with_dependencies(Arena *arena, const SourceFile *source, const Options *options,
                                    Dependencies *dependencies);

#endif
