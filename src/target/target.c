#include "target/target.h"

#include "target/instruction.h"

#include <string.h>

#ifdef __x86_64__
#include <cpu_features/cpuinfo_x86.h>
#define HOST_ARCH ARCH_X86_64
#else
#define HOST_ARCH ARCH_AARCH64
#endif

static const struct {
    const char *flag;
    unsigned level;
} features[] = {
#define FEATURE(name, flag, field, level) {"-m" flag, level},
    TARGET_FEATURES(FEATURE)
#undef FEATURE
};

/* The x86-64 levels stand at their number. */
static const struct {
    const char *name, *flag;
    Arch arch;
} levels[] = {
    {"armv8-a", "-march=armv8-a", ARCH_AARCH64},    {"x86-64", "-march=x86-64", ARCH_X86_64},
    {"x86-64-v2", "-march=x86-64-v2", ARCH_X86_64}, {"x86-64-v3", "-march=x86-64-v3", ARCH_X86_64},
    {"x86-64-v4", "-march=x86-64-v4", ARCH_X86_64},
};

static uint32_t features_of_level(unsigned level)
{
    uint32_t set = 0;
    for (unsigned i = 0; i < COUNT_OF(features); i++)
        set |= (uint32_t)(features[i].level <= level) << i;
    return set;
}

/* cpu_features leaves out what the operating system does not save the registers of. */
static uint32_t host_features(void)
{
    uint32_t set = 0;
#ifdef __x86_64__
    X86Features host = GetX86Info().features;
#define FEATURE(name, flag, field, level) set |= host.field ? FEATURE_##name : 0;
    TARGET_FEATURES(FEATURE)
#undef FEATURE
#endif
    return set;
}

static const CostTable *host_costs(void)
{
#ifdef __x86_64__
    enum { ZEN5_FAMILY = 0x1a };
    X86Info host = GetX86Info();
    if (strcmp(host.vendor, "AuthenticAMD") == 0 && host.family >= ZEN5_FAMILY)
        return &zen5_costs;
#endif
    return &general_costs;
}

static unsigned host_level(void)
{
    uint32_t host = host_features();
    unsigned level = 0;
    while (level + 1 < COUNT_OF(levels) && !(features_of_level(level + 1) & ~host))
        level++;
    return level;
}

static unsigned find_level(Arena *arena, const char *name)
{
    for (unsigned level = 0; level < COUNT_OF(levels); level++) {
        if (strcmp(levels[level].name, name) != 0)
            continue;
        if (levels[level].arch != HOST_ARCH)
            diag_fail(arena->diag, NO_LOC,
                      "this machine's libgccjit cannot produce code for target '%s'", name);
        return level;
    }
    diag_fail(arena->diag, NO_LOC, "unknown target '%s'", name);
}

const Target *target_select(Arena *arena, const char *name)
{
    bool native = !name || strcmp(name, "native") == 0;
    unsigned level = native ? host_level() : find_level(arena, name);
    Target *target = ARENA_NEW(arena, Target);
    target->name = native ? "native" : levels[level].name;
    target->arch = levels[level].arch;
    /* A level is used whole or not at all, so that the tables need not list every mixture. */
    target->features = native && level == 4 ? host_features() : features_of_level(level);
    target->mask_registers = level == 4;
    target->vector_bits = level == 4 ? 512 : level == 3 ? 256 : 128;
    target->vector_registers = level == 4 || target->arch == ARCH_AARCH64 ? 32 : 16;
    VEC_PUSH(arena, &target->gcc_flags, levels[level].flag);
    for (unsigned i = 0; i < COUNT_OF(features); i++)
        if (features[i].level > level && target_has(target, 1U << i))
            VEC_PUSH(arena, &target->gcc_flags, features[i].flag);
    target->costs = native ? host_costs() : &general_costs;
    instruction_index(arena, target);
    return target;
}

const Target *target_within(Arena *arena, const Target *target, unsigned bits)
{
    Target *narrower = arena_copy(arena, target, sizeof *target);
    narrower->vector_bits = bits && bits < target->vector_bits ? bits : target->vector_bits;
    return narrower;
}

bool target_runs_here(const Target *target)
{
    return !(target->features & ~host_features());
}
