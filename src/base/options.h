/* What a user can ask of one compilation. The library and the command share this parser. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include "base/vec.h"

typedef enum { FP_MODE_EXACT, FP_MODE_REASSOC } FpMode;

/* A zeroed Options holds the defaults. */
typedef struct {
    FpMode fp;
    const char *target;             /* NULL for native */
    VEC(const char *) defines;      /* NAME or NAME=VALUE, in order */
    VEC(const char *) include_dirs; /* in order */
    unsigned width;                 /* bits; 0 leaves it to the cost model */
    bool scalar;
    bool require_vector;
} Options;

#endif
