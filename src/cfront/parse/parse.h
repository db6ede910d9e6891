/* From tokens to the checked tree. */
#ifndef CFRONT_PARSE_PARSE_H
#define CFRONT_PARSE_PARSE_H

#include "base/options.h"
#include "cfront/token.h"
#include "cfront/tree/tree.h"

/* Errors are left in the unit and its symbols. The tree points into the tokens, which it may
 * rewrite. */
Unit parse_unit(Arena *arena, Tokens tokens, const Options *options);

/* What __has_builtin and __has_attribute answer. */
bool parse_knows_builtin(const char *name);
bool parse_knows_attribute(Arena *arena, const char *name);
/* Whether an argument of gcc's `optimize`, the attribute or the pragma, changes what code means. */
bool parse_changes_meaning(const char *option);

#endif
