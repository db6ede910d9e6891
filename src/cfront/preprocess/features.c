/* What __has_builtin and __has_attribute answer. */
#include "cfront/preprocess/internal.h"

static const char *const BUILTINS[] = {"__builtin_expect", "__builtin_trap", "__builtin_offsetof"};
static const char *const ATTRIBUTES[] = {"always_inline", "noinline", "unused"};

bool pp_has_builtin(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++)
        if (strcmp(name, BUILTINS[i]) == 0)
            return true;
    return false;
}

bool pp_has_attribute(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++)
        if (strcmp(name, ATTRIBUTES[i]) == 0)
            return true;
    return false;
}
