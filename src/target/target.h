/* The processor that code is made for. */
#ifndef TARGET_TARGET_H
#define TARGET_TARGET_H

#include "base/map.h"
#include "base/vec.h"

typedef enum { ARCH_X86_64, ARCH_AARCH64 } Arch;

/* FEATURE(name, GCC's -m flag, field of cpu_features' X86Features, first x86-64 level with it) */
#define TARGET_FEATURES(FEATURE)                                                                   \
    FEATURE(SSE2, "sse2", sse2, 1)                                                                 \
    FEATURE(SSSE3, "ssse3", ssse3, 2)                                                              \
    FEATURE(SSE41, "sse4.1", sse4_1, 2)                                                            \
    FEATURE(SSE42, "sse4.2", sse4_2, 2)                                                            \
    FEATURE(POPCNT, "popcnt", popcnt, 2)                                                           \
    FEATURE(AVX, "avx", avx, 3)                                                                    \
    FEATURE(AVX2, "avx2", avx2, 3)                                                                 \
    FEATURE(FMA, "fma", fma3, 3)                                                                   \
    FEATURE(F16C, "f16c", f16c, 3)                                                                 \
    FEATURE(BMI1, "bmi", bmi1, 3)                                                                  \
    FEATURE(BMI2, "bmi2", bmi2, 3)                                                                 \
    FEATURE(MOVBE, "movbe", movbe, 3)                                                              \
    FEATURE(AVX512F, "avx512f", avx512f, 4)                                                        \
    FEATURE(AVX512VL, "avx512vl", avx512vl, 4)                                                     \
    FEATURE(AVX512BW, "avx512bw", avx512bw, 4)                                                     \
    FEATURE(AVX512DQ, "avx512dq", avx512dq, 4)                                                     \
    FEATURE(AVX512CD, "avx512cd", avx512cd, 4)                                                     \
    FEATURE(VBMI, "avx512vbmi", avx512vbmi, 5)                                                     \
    FEATURE(VNNI, "avx512vnni", avx512vnni, 5)                                                     \
    FEATURE(BITALG, "avx512bitalg", avx512bitalg, 5)                                               \
    FEATURE(VPOPCNTDQ, "avx512vpopcntdq", avx512vpopcntdq, 5)

enum {
#define FEATURE(name, flag, field, level) FEATURE_BIT_##name,
    TARGET_FEATURES(FEATURE)
#undef FEATURE
};

enum {
#define FEATURE(name, flag, field, level) FEATURE_##name = 1 << FEATURE_BIT_##name,
    TARGET_FEATURES(FEATURE)
#undef FEATURE
};

typedef struct CostTable CostTable;
typedef struct Instruction Instruction;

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
} Target;

/* `name` is a value of --target, or NULL for native. Fails for another architecture's. */
const Target *target_select(Arena *arena, const char *name);

/* The same with no register wider than `bits`, if that is not 0. */
const Target *target_within(Arena *arena, const Target *target, unsigned bits);

/* Whether this machine can run code for `target`. */
bool target_runs_here(const Target *target);

static inline bool target_has(const Target *target, uint32_t features)
{
    return (target->features & features) == features;
}

#endif
