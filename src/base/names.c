#include "base/names.h"

#include <stdlib.h>
#include <string.h>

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

bool name_is_identifier(const char *name)
{
    return name && strspn(name, LETTERS) > 0 && !name[strspn(name, LETTERS DIGITS)];
}
