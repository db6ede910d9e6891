/* Kernels from templates, checked against the system's C compiler. All of it lasts until the test's
 * process ends. */
#ifndef REDUCTIONS_CHECK_H
#define REDUCTIONS_CHECK_H

#include "differential/compilers.h"
#include "differential/rig.h"

enum {
    SIGNED_TYPES = 1 << I8 | 1 << I16 | 1 << I32 | 1 << I64,
    UNSIGNED_TYPES = SIGNED_TYPES << 1,
    INTEGER_TYPES = SIGNED_TYPES | UNSIGNED_TYPES,
    NARROW_TYPES = INTEGER_TYPES & ((1 << I32) - 1),
    REAL_TYPES = 1 << F32 | 1 << F64,
    ALL_TYPES = INTEGER_TYPES | REAL_TYPES,
};

static inline Type type_widest(Type type)
{
    return type_is_real(type) ? F64 : type_info[type].is_signed ? I64 : U64;
}

/* Kernels that are compiled together. All are added before any is checked. */
typedef struct {
    Arena arena;
    Kernels kernels;
    const char *options;
    /* Every size from `shortest` to `longest` is tried `rounds` times. */
    size_t shortest, longest;
    unsigned rounds;
    Rig *rig;
    void *reference;
    Level levels[MAX_LEVELS];
    unsigned level_count;
} Batch;

Batch *batch_new(const char *options);

/* In `text`, $T becomes the type, $U the unsigned type that its arithmetic can wrap in, $W the
 * widest type of its kind, and $f the suffix of its libm functions. */
const char *batch_expand(Batch *batch, const char *text, Type type);

/* The result is valid until the next call. `buffers` ends with one that has no name. */
Kernel *batch_add(Batch *batch, const char *name, const char *body, const Buffer *buffers);

typedef struct {
    const char *name, *body;
} Spelling;

/* Adds each row on each type in the mask `types`, with its body between `before` and `after`. The
 * first `typed` buffers take that type. */
typedef struct {
    const Spelling *rows;
    unsigned count, types, typed;
    const char *before, *after;
    const Buffer *buffers;
    bool may_stay_scalar;
} Spellings;

void batch_add_spellings(Batch *batch, Spellings rows);

/* Forces `width` bits, or as many as the level has. On x86-64, every reduction found
 * must be vectorised. Takes every `step`th kernel from number `first`. */
void batch_check(Batch *batch, Level level, unsigned width, unsigned first, unsigned step);

/* All kernels on this processor at its full width, and one in `step` on each level and at each
 * narrower width. */
void batch_check_everywhere(Batch *batch, unsigned step);

#endif
