#include "support/targets.h"

const Target *compiled_target(Arena *arena, unsigned number)
{
    static const char *const levels[] = {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4", "native"};
    const Target *native = target_select(arena, NULL);
    if (native->arch != ARCH_X86_64)
        return number == 0                 ? target_select(arena, "armv8-a")
               : number == COMPILED_NATIVE ? native
                                           : NULL;
    const Target *target = target_select(arena, levels[number]);
    return target_lacks(target, features_of_process()) ? NULL : target;
}
