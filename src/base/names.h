/* Lists of names, and what makes a name. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/vec.h"

typedef VEC(const char *) Strings;

void names_sort(const char **names, size_t count);
bool names_contain(const char *const *sorted, size_t count, const char *name);

/* Whether `name`, which may be NULL, is a C identifier in ASCII. */
bool name_is_identifier(const char *name);

#endif
