/* The rule for make that -MD and -MMD write. */
#ifndef CLI_MAKEFILE_H
#define CLI_MAKEFILE_H

#include "base/dependencies.h"
#include "base/options.h"

typedef struct {
    bool wanted;
    bool omits_system; /* headers in the system's folders */
    bool adds_phonies; /* an empty rule for each header, so that one may be deleted */
    const char *path;  /* NULL until it is known */
    Strings targets;   /* as make reads them */
    Strings system_dirs;
} MakeRule;

/* Applies the -M option that `words` starts with. Returns how many words it took, or 0. */
unsigned make_rule_parse_option(Arena *arena, MakeRule *rule, const char *const *words);

/* Fills in what the options left open. Fails if they make no sense together. */
void make_rule_settle(Arena *arena, MakeRule *rule, const Options *options, const char *output);

Bytes make_rule_text(Arena *arena, const MakeRule *rule, const char *input,
                     const Dependencies *included);

#endif
