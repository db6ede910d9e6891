/* Lists of names, and what makes a name. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/vec.h"

#include <string.h>

typedef VEC(const char *) Strings;

void names_sort(const char **names, size_t count);
bool names_contain(const char *const *sorted, size_t count, const char *name);
/* Whether `name` matches one of the shell's `patterns`, which need not be sorted. */
bool names_match(const char *const *patterns, size_t count, const char *name);

static inline bool name_starts_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

/* Whether `name`, which may be NULL, is a C identifier in ASCII. */
bool name_is_identifier(const char *name);

/* The back end calls a static function `__fj3_name`. This skips such a prefix, if there is one. */
const char *name_in_source(const char *symbol);

#endif
