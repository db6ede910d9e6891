/* The C preprocessor. */
#ifndef CFRONT_PREPROCESS_H
#define CFRONT_PREPROCESS_H

#include "base/dependencies.h"
#include "base/options.h"
#include "cfront/token.h"

/* Every token of the translation unit, then one TOKEN_END. */
Tokens preprocess(Arena *arena, const SourceFile *source, const Options *options);

/* Reading the C library's headers takes as long as compiling a small kernel, so the far shorter
 * built-in ones may stand in for them. */
typedef enum { STAND_INS_FORBIDDEN, STAND_INS_ALLOWED, STAND_INS_USED } StandIns;

/* As `preprocess`, and adds to `dependencies`. Once stand-ins are used, it fails at any directive
 * that could tell them from the system's headers. The caller should then try again without, and
 * also if the tokens do not parse. */
Tokens preprocess_with_dependencies(Arena *arena, const SourceFile *source, const Options *options,
                                    Dependencies *dependencies, StandIns *stand_ins);

#endif
