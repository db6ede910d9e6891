/* What a user can ask of one compilation. The library and the command share this parser. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include "base/names.h"

#include <stdio.h>

typedef enum {
    FP_MODE_EXACT,
    FP_MODE_REASSOC,
    FP_MODE_REPRODUCIBLE,
    FP_MODE_ACCURATE,
    FP_MODE_FAST
} FpMode;

typedef enum { LANGUAGE_BY_NAME, LANGUAGE_C, LANGUAGE_LLVM } Language;

typedef struct {
    const char *name, *value;
} Binding;

/* A zeroed Options holds the defaults. */
typedef struct {
    const char *name; /* of the source; NULL if it has none */
    Language language;
    FpMode fp;
    const char *target;      /* NULL for native */
    Strings defines;         /* NAME, NAME=VALUE, or -NAME to undefine; in order */
    Strings forced_includes; /* read in order, before the source */
    Strings quote_dirs, include_dirs, system_dirs, late_dirs; /* each in order */
    bool hides;            /* what is not declared visible, from other shared objects */
    bool no_system_dirs;   /* other than those given */
    const char *standard;  /* __STDC_VERSION__; empty for none, NULL for the default */
    bool is_strict;        /* ISO C rather than GNU's */
    bool wraps;            /* signed overflow is defined */
    bool never_fuses;      /* a product with a sum */
    Strings functions;     /* the only ones to export; empty for all that are not static */
    VEC(Binding) bindings; /* in order */
    Strings mergeable;     /* functions whose parts are exported */
    unsigned width;        /* bits; 0 leaves it to the cost model */
    unsigned accumulators; /* likewise */
    bool scalar;
    bool require_vector;
    bool count_checks;
    bool callers;
    bool perf_map;
    bool debug_info;
} Options;

/* Applies the option that `words` starts with and returns how many words it took, or 0 if there is
 * no such option. `words` ends in NULL and must outlive `options`. Fails on a bad value. */
unsigned options_parse_one(Arena *arena, Options *options, const char *const *words);

/* Fails on anything that is not an option. */
Options options_parse(Arena *arena, const char *const *words, size_t count);

/* Whether --function or --mergeable names this function. */
bool options_select(const Options *options, const char *name);

/* Fails if --function names one that is not among those `found`, which it sorts. */
void options_check_selection(Arena *arena, const Options *options, Strings *found);

const char *options_source_name(const Options *options);

/* Whether the source is LLVM IR rather than C. */
bool options_is_llvm(const Options *options);

/* One line for each option. */
void options_print_help(FILE *out);

/* If `words` starts with the option `name`, stores its value and returns how many words it took.
 * The forms are `--name=VALUE`, `-nVALUE`, and either with VALUE as the next word. */
unsigned options_match(Arena *arena, const char *const *words, const char *name,
                       const char **value);

#endif
