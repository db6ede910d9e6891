/* Each flag is honoured, or asks for nothing that changes what the code does, or is refused. One
 * that is not listed is an error too. */
#include "base/gcc_flags.h"

#include <fnmatch.h>
#include <limits.h>

typedef struct {
    Arena *arena;
    Options *options;
    const char *flag;
} Flag;

static void apply_option(const Flag *flag, const char *option, const char *value)
{
    options_parse_one(flag->arena, flag->options, (const char *const[]){option, value, NULL});
}

static void set_standard(const Flag *flag)
{
    static const struct {
        const char *year, *version;
    } standards[] = {
        {"89", ""},        {"90", ""},        {"99", "199901L"},
        {"9x", "199901L"}, {"11", "201112L"}, {"1x", "201112L"},
        {"17", "201710L"}, {"18", "201710L"}, {"2x", "202000L"},
    };
    const char *name = strcmp(flag->flag, "-ansi") == 0 ? "c90" : strchr(flag->flag, '=') + 1;
    bool is_strict = name[0] == 'c';
    const char *year = is_strict ? name + 1 : name_starts_with(name, "gnu") ? name + 3 : "";
    for (size_t i = 0; i < COUNT_OF(standards); i++)
        if (strcmp(standards[i].year, year) == 0) {
            flag->options->standard = standards[i].version;
            flag->options->is_strict = is_strict;
            return;
        }
    diag_fail(flag->arena->diag, NO_LOC,
              "-std takes c or gnu and then 89, 90, 99, 11, 17, 18 or 2x, not '%s'", name);
}

static void set_architecture(const Flag *flag)
{
    apply_option(flag, "--target", strchr(flag->flag, '=') + 1);
}

static bool is_negated(const Flag *flag)
{
    return name_starts_with(flag->flag, "-fno-");
}

static void set_fast_math(const Flag *flag)
{
    if (!is_negated(flag))
        flag->options->fp = FP_MODE_FAST;
    else if (flag->options->fp == FP_MODE_FAST)
        flag->options->fp = FP_MODE_EXACT;
}

static void set_contraction(const Flag *flag)
{
    flag->options->never_fuses = strcmp(flag->flag, "-ffp-contract=off") == 0;
}

static void set_wrapping(const Flag *flag)
{
    flag->options->wraps = is_negated(flag) == (strstr(flag->flag, "strict") != NULL);
}

static void set_debug_level(const Flag *flag)
{
    flag->options->debug_info = !strchr(flag->flag, '0');
}

static void set_threads(const Flag *flag)
{
    apply_option(flag, "-D", "_REENTRANT");
}

static void set_visibility(const Flag *flag)
{
    flag->options->hides = strcmp(flag->flag, "-fvisibility=hidden") == 0;
}

static void drop_system_dirs(const Flag *flag)
{
    flag->options->no_system_dirs = true;
}

/* The first row that matches counts. One with neither an action nor a refusal needs nothing done.
 */
static const struct {
    const char *patterns; /* the shell's, between spaces */
    void (*apply)(const Flag *flag);
    const char *refusal;
} table[] = {
    {"-std=* -ansi", .apply = set_standard},
    {"-march=?*", .apply = set_architecture},
    {"-Ofast -ffast-math -fno-fast-math", .apply = set_fast_math},
    {"-ffp-contract=off -ffp-contract=on -ffp-contract=fast", .apply = set_contraction},
    {"-fwrapv -fno-wrapv -fstrict-overflow -fno-strict-overflow", .apply = set_wrapping},
    {"-g[0-3] -ggdb -ggdb[0-3] -gdwarf -gdwarf-[2-5]", .apply = set_debug_level},
    {"-pthread", .apply = set_threads},
    {"-nostdinc", .apply = drop_system_dirs},
    {"-fvisibility=hidden -fvisibility=default", .apply = set_visibility},
    {.patterns = "-Wa,--noexecstack -Wl,-z,noexecstack"}, /* no stack is executable */
    {"-W[alp],*", .refusal = "foldjit passes no options on to other tools"},
    /* Warnings. */
    {.patterns = "-W* -w -pedantic -pedantic-errors -fdiagnostics-* -fmessage-length=*"},
    /* Choices that are foldjit's to make. */
    {.patterns = "-O -O[0-9sgz] -mtune=* -pipe -funroll-loops -fno-unroll-loops -ftree-vectorize "
                 "-fno-tree-vectorize -finline-functions -fomit-frame-pointer"},
    /* What holds already, or is a freedom that foldjit need not use. */
    {.patterns = "-fPIC -fpic -fPIE -fpie -fno-PIC -fno-pic -fno-PIE -fno-pie -fno-plt -m64 -lm "
                 "-fno-common -fno-semantic-interposition -fopenmp "
                 "-fopenmp-simd -fstrict-aliasing -fno-strict-aliasing -fno-math-errno "
                 "-fno-trapping-math -fno-stack-protector -fasynchronous-unwind-tables"},
    {.patterns = CHAR_MIN ? "-fsigned-char" : "-funsigned-char"},
    {"-fsigned-char -funsigned-char", .refusal = "char has the sign that this platform gives it"},
    {"-fvisibility=*", .refusal = "choose what is exported with --function"},
    {"-funsafe-math-optimizations -fassociative-math -freciprocal-math -ffinite-math-only "
     "-fno-signed-zeros -frounding-math -fsignaling-nans -fmath-errno -mfpmath=*",
     .refusal = "choose the rules for floats with --fp"},
    {"-m?*", .refusal = "choose the instructions with --target"},
    {"-f?*", .refusal = "foldjit cannot do what it asks"},
};

static bool matches(Arena *arena, const char *patterns, const char *flag)
{
    char *rest = arena_format(arena, "%s", patterns);
    for (const char *pattern; (pattern = strtok_r(rest, " ", &rest));)
        if (fnmatch(pattern, flag, 0) == 0)
            return true;
    return false;
}

bool gcc_flags_apply(Arena *arena, Options *options, const char *flag)
{
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (!matches(arena, table[i].patterns, flag))
            continue;
        if (table[i].refusal)
            diag_fail(arena->diag, NO_LOC, "'%s' is not supported: %s", flag, table[i].refusal);
        if (table[i].apply)
            table[i].apply(&(Flag){arena, options, flag});
        return true;
    }
    return false;
}
