/* Extensions of the instruction sets, and which of them a process can use. */
#ifndef TARGET_FEATURES_H
#define TARGET_FEATURES_H

#include <stdint.h>

/* FEATURE(name, GCC's name, glibc's name, the first level that has it). Level 5 stands for what
 * only `native` can have. */
#define X86_FEATURES(FEATURE)                                                                      \
    FEATURE(SSE2, "sse2", SSE2, 1)                                                                 \
    FEATURE(SSE3, "sse3", SSE3, 2)                                                                 \
    FEATURE(SSSE3, "ssse3", SSSE3, 2)                                                              \
    FEATURE(SSE41, "sse4.1", SSE4_1, 2)                                                            \
    FEATURE(SSE42, "sse4.2", SSE4_2, 2)                                                            \
    FEATURE(POPCNT, "popcnt", POPCNT, 2)                                                           \
    FEATURE(SAHF, "sahf", LAHF64_SAHF64, 2)                                                        \
    FEATURE(AVX, "avx", AVX, 3)                                                                    \
    FEATURE(AVX2, "avx2", AVX2, 3)                                                                 \
    FEATURE(FMA, "fma", FMA, 3)                                                                    \
    FEATURE(F16C, "f16c", F16C, 3)                                                                 \
    FEATURE(BMI1, "bmi", BMI1, 3)                                                                  \
    FEATURE(BMI2, "bmi2", BMI2, 3)                                                                 \
    FEATURE(LZCNT, "lzcnt", LZCNT, 3)                                                              \
    FEATURE(MOVBE, "movbe", MOVBE, 3)                                                              \
    FEATURE(AVX512F, "avx512f", AVX512F, 4)                                                        \
    FEATURE(AVX512VL, "avx512vl", AVX512VL, 4)                                                     \
    FEATURE(AVX512BW, "avx512bw", AVX512BW, 4)                                                     \
    FEATURE(AVX512DQ, "avx512dq", AVX512DQ, 4)                                                     \
    FEATURE(AVX512CD, "avx512cd", AVX512CD, 4)                                                     \
    FEATURE(VBMI, "avx512vbmi", AVX512_VBMI, 5)                                                    \
    FEATURE(VBMI2, "avx512vbmi2", AVX512_VBMI2, 5)                                                 \
    FEATURE(VNNI, "avx512vnni", AVX512_VNNI, 5)                                                    \
    FEATURE(BITALG, "avx512bitalg", AVX512_BITALG, 5)                                              \
    FEATURE(VPOPCNTDQ, "avx512vpopcntdq", AVX512_VPOPCNTDQ, 5)                                     \
    FEATURE(AVXVNNI, "avxvnni", AVX_VNNI, 5)

/* The same, with the kernel's word of capabilities and the bit in it. */
#define AARCH64_FEATURES(FEATURE)                                                                  \
    FEATURE(NEON, "simd", (AT_HWCAP, HWCAP_ASIMD), 1)                                              \
    FEATURE(DOTPROD, "dotprod", (AT_HWCAP, HWCAP_ASIMDDP), 5)                                      \
    FEATURE(I8MM, "i8mm", (AT_HWCAP2, HWCAP2_I8MM), 5)

enum {
#define FEATURE(name, flag, source, level) FEATURE_BIT_##name,
    X86_FEATURES(FEATURE) AARCH64_FEATURES(FEATURE)
#undef FEATURE
};

enum {
#define FEATURE(name, flag, source, level) FEATURE_##name = 1 << FEATURE_BIT_##name,
    X86_FEATURES(FEATURE) AARCH64_FEATURES(FEATURE)
#undef FEATURE
};

/* What the processor has and the operating system saves the registers of. Under an emulator such
 * as Valgrind, that differs between the host and the compiler that it starts. */
uint32_t features_of_process(void);

#endif
