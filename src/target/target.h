/* The processor that code is made for. */
#ifndef TARGET_TARGET_H
#define TARGET_TARGET_H

#include "base/map.h"
#include "base/vec.h"
#include "target/features.h"

typedef enum { ARCH_X86_64, ARCH_AARCH64 } Arch;

typedef struct CostTable CostTable;
typedef struct Instruction Instruction;

/* What legalize/search.c has found. It only saves time. */
typedef struct {
    Arena *arena;
    Map steps;      /* by the size of the register */
    Map recipes[2]; /* by permutation: of one instruction, and of any number */
} ShuffleCache;

typedef struct {
    const char *name;
    Arch arch;
    uint32_t features;
    unsigned vector_bits;        /* of the widest register */
    unsigned vector_registers;   /* how many there are */
    bool mask_registers;         /* else a mask is a vector of all-ones and zero lanes */
    VEC(const char *) gcc_flags; /* tell GCC of the features */
    const CostTable *costs;
    VEC(const Instruction *) rows; /* those of its table that it has the features for */
    Map rows_by_name;
    Map rows_by_op;       /* lists of rows, which the functions of instruction.h read */
    Map fusions_by_outer; /* likewise */
    ShuffleCache *shuffles;
} Target;

/* `name` is a value of --target, or NULL for native. Fails for another architecture's. */
const Target *target_select(Arena *arena, const char *name);
/* The same, where native is a processor with the features `available`. */
const Target *target_select_for(Arena *arena, const char *name, uint32_t available);

/* The same with no register wider than `bits`, if that is not 0. */
const Target *target_within(Arena *arena, const Target *target, unsigned bits);

/* The name of a feature that `target` needs beyond those `available`, or NULL. */
const char *target_lacks(const Target *target, uint32_t available);

/* Whether one instruction loads an element of any size into a lane. */
static inline bool target_inserts_loads(const Target *target)
{
    return target->features & (FEATURE_SSE41 | FEATURE_NEON);
}

static inline bool target_has(const Target *target, uint32_t features)
{
    return (target->features & features) == features;
}

#endif
