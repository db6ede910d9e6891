#include "base/names.h"

#include <fnmatch.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define LETTERS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort(const char **names, size_t count)
{
    if (count)
        qsort(names, count, sizeof *names, compare_names);
}

bool names_contain(const char *const *sorted, size_t count, const char *name)
{
    return count && bsearch(&name, sorted, count, sizeof name, compare_names);
}

bool names_match(const char *const *patterns, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

bool name_is_identifier(const char *name)
{
    return name && strspn(name, LETTERS) > 0 && !name[strspn(name, LETTERS DIGITS)];
}

const char *name_in_source(const char *symbol)
{
    static const char prefix[] = "__fj";
    if (!name_starts_with(symbol, prefix))
        return symbol;
    const char *number = symbol + strlen(prefix), *end = number + strspn(number, "0123456789");
    return end > number && *end == '_' ? end + 1 : symbol;
}
