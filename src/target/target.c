#include "target/target.h"

#include "target/instruction.h"

#include <string.h>

#ifdef __x86_64__
#define HOST_ARCH ARCH_X86_64
#else
#define HOST_ARCH ARCH_AARCH64
#endif

/* In the order of their bits. */
static const struct {
    const char *flag;
    Arch arch;
    unsigned level;
} features[] = {
#define X86(name, flag, source, level) {flag, ARCH_X86_64, level},
#define AARCH64(name, flag, source, level) {flag, ARCH_AARCH64, level},
    X86_FEATURES(X86) AARCH64_FEATURES(AARCH64)};

typedef struct {
    const char *name; /* GCC's too */
    Arch arch;
    unsigned number, vector_bits, vector_registers;
    bool mask_registers;
    uint32_t extensions; /* those of no level that `native` adds to this one */
    const InstructionSet *instructions;
    const CostTable *costs;
} Level;

static const Level levels[] = {
    {"x86-64", ARCH_X86_64, 1, 128, 16, false, 0, &x86_instructions, &general_costs},
    {"x86-64-v2", ARCH_X86_64, 2, 128, 16, false, 0, &x86_instructions, &general_costs},
    {"x86-64-v3", ARCH_X86_64, 3, 256, 16, false, FEATURE_AVXVNNI, &x86_instructions,
     &general_costs},
    {"x86-64-v4", ARCH_X86_64, 4, 512, 32, true, ~(uint32_t)FEATURE_AVXVNNI, &x86_instructions,
     &general_costs},
    {"armv8-a", ARCH_AARCH64, 1, 128, 32, false, UINT32_MAX, &aarch64_instructions, &neon_costs},
};

static uint32_t features_of_level(const Level *level)
{
    uint32_t set = 0;
    for (unsigned i = 0; i < COUNT_OF(features); i++)
        set |= (uint32_t)(features[i].arch == level->arch && features[i].level <= level->number)
               << i;
    return set;
}

static const CostTable *host_costs(const Level *level)
{
    const CostTable *costs = costs_of_processor(processor_at_hand());
    return costs ? costs : level->costs;
}

/* A level is used whole or not at all, so that the tables need not serve every mixture. */
static const Level *best_level(uint32_t available)
{
    const Level *best = NULL;
    for (const Level *level = levels; level < levels + COUNT_OF(levels); level++)
        if (level->arch == HOST_ARCH && (!best || !(features_of_level(level) & ~available)))
            best = level;
    return best;
}

static const Level *find_level(Arena *arena, const char *name)
{
    for (const Level *level = levels; level < levels + COUNT_OF(levels); level++) {
        if (strcmp(level->name, name) != 0)
            continue;
        if (level->arch != HOST_ARCH)
            diag_fail(arena->diag, NO_LOC,
                      "this machine's libgccjit cannot produce code for target '%s'", name);
        return level;
    }
    diag_fail(arena->diag, NO_LOC, "unknown target '%s'", name);
}

static void add_gcc_flags(Arena *arena, Target *target, const Level *level)
{
    const char *extensions = "";
    for (unsigned i = 0; i < COUNT_OF(features); i++) {
        if (features[i].level <= level->number || !target_has(target, 1U << i))
            continue;
        if (level->arch == ARCH_AARCH64)
            extensions = arena_format(arena, "%s+%s", extensions, features[i].flag);
        else
            VEC_PUSH(arena, &target->gcc_flags, arena_format(arena, "-m%s", features[i].flag));
    }
    /* The assembler takes AArch64's extensions only on top of the version that brought them. */
    VEC_PUSH(
        arena, &target->gcc_flags,
        arena_format(arena, "-march=%s%s", *extensions ? "armv8.2-a" : level->name, extensions));
}

const Target *target_select_for(Arena *arena, const char *name, uint32_t available)
{
    bool native = !name || strcmp(name, "native") == 0;
    const Level *level = native ? best_level(available) : find_level(arena, name);
    Target *target = ARENA_NEW(arena, Target);
    *target = (Target){
        .name = native ? "native" : level->name,
        .arch = level->arch,
        .features = features_of_level(level) | (native ? available & level->extensions : 0),
        .vector_bits = level->vector_bits,
        .vector_registers = level->vector_registers,
        .mask_registers = level->mask_registers,
        .costs = native ? host_costs(level) : level->costs,
    };
    add_gcc_flags(arena, target, level);
    instruction_index(arena, target, level->instructions);
    return target;
}

const Target *target_within(Arena *arena, const Target *target, unsigned bits)
{
    Target *narrower = arena_copy(arena, target, sizeof *target);
    narrower->vector_bits = bits && bits < target->vector_bits ? bits : target->vector_bits;
    return narrower;
}

const Target *target_select(Arena *arena, const char *name)
{
    return target_select_for(arena, name, features_of_process());
}

const char *target_lacks(const Target *target, uint32_t available)
{
    uint32_t lacking = target->features & ~available;
    return lacking ? features[__builtin_ctz(lacking)].flag : NULL;
}
