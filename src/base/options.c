#include "base/options.h"

#include "base/gcc_flags.h"

#include <string.h>

/* One option as the user gave it. */
typedef struct {
    Arena *arena;
    Options *options;
    const char *name, *value;
} Setting;

/* The index of the value in `choices`, which ends in NULL. */
static unsigned choose(const Setting *setting, const char *const *choices)
{
    const char *list = choices[0];
    for (unsigned i = 0; choices[i]; i++) {
        if (strcmp(choices[i], setting->value) == 0)
            return i;
        if (i > 0)
            list = arena_format(setting->arena, "%s%s%s", list, choices[i + 1] ? ", " : " or ",
                                choices[i]);
    }
    diag_fail(setting->arena->diag, NO_LOC, "%s takes %s, not '%s'", setting->name, list,
              setting->value);
}

#define CHOOSE(setting, ...) choose(setting, (const char *const[]){__VA_ARGS__, NULL})

static void set_fp(const Setting *setting)
{
    setting->options->fp = CHOOSE(setting, "exact", "reassoc", "reproducible", "accurate", "fast");
}

static void set_target(const Setting *setting)
{
    unsigned index =
        CHOOSE(setting, "native", "x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4", "armv8-a");
    setting->options->target = index == 0 ? NULL : setting->value;
}

static void add_define(const Setting *setting)
{
    if (setting->value[0] == '-')
        diag_fail(setting->arena->diag, NO_LOC, "-D%s: expected a macro name", setting->value);
    VEC_PUSH(setting->arena, &setting->options->defines, setting->value);
}

static void add_undefine(const Setting *setting)
{
    if (!name_is_identifier(setting->value))
        diag_fail(setting->arena->diag, NO_LOC, "-U%s: expected a macro name", setting->value);
    VEC_PUSH(setting->arena, &setting->options->defines,
             arena_format(setting->arena, "-%s", setting->value));
}

static void add_forced_include(const Setting *setting)
{
    VEC_PUSH(setting->arena, &setting->options->forced_includes, setting->value);
}

static void add_quote_dir(const Setting *setting)
{
    VEC_PUSH(setting->arena, &setting->options->quote_dirs, setting->value);
}

static void add_system_dir(const Setting *setting)
{
    VEC_PUSH(setting->arena, &setting->options->system_dirs, setting->value);
}

static void add_late_dir(const Setting *setting)
{
    VEC_PUSH(setting->arena, &setting->options->late_dirs, setting->value);
}

static void add_include_dir(const Setting *setting)
{
    VEC_PUSH(setting->arena, &setting->options->include_dirs, setting->value);
}

static void add_binding(const Setting *setting)
{
    const char *text = setting->value, *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1])
        diag_fail(setting->arena->diag, NO_LOC, "%s takes PARAM=VALUE, not '%s'", setting->name,
                  text);
    Binding binding = {arena_string(setting->arena, text, (size_t)(equals - text)), equals + 1};
    VEC_PUSH(setting->arena, &setting->options->bindings, binding);
}

static bool is_among(const Strings *names, const char *name)
{
    VEC_FOR (each, names)
        if (strcmp(*each, name) == 0)
            return true;
    return false;
}

static void add_function(const Setting *setting)
{
    VEC_PUSH(setting->arena, &setting->options->functions, setting->value);
}

static void add_mergeable(const Setting *setting)
{
    if (!is_among(&setting->options->mergeable, setting->value))
        VEC_PUSH(setting->arena, &setting->options->mergeable, setting->value);
}

static void set_width(const Setting *setting)
{
    setting->options->width = 128U << CHOOSE(setting, "128", "256", "512");
}

static void set_accumulators(const Setting *setting)
{
    setting->options->accumulators = 1U << CHOOSE(setting, "1", "2", "4", "8", "16");
}

static void set_scalar(const Setting *setting)
{
    setting->options->scalar = true;
}

static void set_require_vector(const Setting *setting)
{
    setting->options->require_vector = true;
}

static void set_count_checks(const Setting *setting)
{
    setting->options->count_checks = true;
}

static void set_callers(const Setting *setting)
{
    setting->options->callers = true;
}

static void set_debug_info(const Setting *setting)
{
    setting->options->debug_info = true;
}

static void set_perf_map(const Setting *setting)
{
    setting->options->perf_map = true;
}

static void set_name(const Setting *setting)
{
    setting->options->name = setting->value;
}

static void set_language(const Setting *setting)
{
    setting->options->language = LANGUAGE_C + CHOOSE(setting, "c", "llvm");
}

static const struct {
    const char *name;
    const char *value; /* as the help shows it; NULL if the option takes none */
    void (*apply)(const Setting *setting);
    const char *help;
} table[] = {
    {"--fp", "=MODE", set_fp, "exact (default), reassoc, reproducible, accurate or fast"},
    {"--target", "=CPU", set_target, "native (default), x86-64, x86-64-v2 to -v4, armv8-a"},
    {"--function", "=NAME", add_function, "export this function, and drop what it does not use"},
    {"-D", " NAME[=VALUE]", add_define, "define a macro"},
    {"-U", " NAME", add_undefine, "undefine a macro"},
    {"-include", " FILE", add_forced_include, "read a file before the source"},
    {"-iquote", " FOLDER", add_quote_dir, "search a folder for \"files\", before those of -I"},
    {"-I", " FOLDER", add_include_dir, "search a folder for included files"},
    {"-isystem", " FOLDER", add_system_dir, "search a folder after those of -I"},
    {"-idirafter", " FOLDER", add_late_dir, "search a folder last"},
    {"--bind", "=PARAM=VALUE", add_binding, "make a parameter a constant in exported functions"},
    {"--mergeable", "=FUNCTION", add_mergeable, "also export the parts of a reduction loop"},
    {"--width", "=BITS", set_width, "overrule the cost model: 128, 256 or 512"},
    {"--accumulators", "=N", set_accumulators,
     "overrule the cost model for loops: 1, 2, 4, 8 or 16"},
    {"--scalar", NULL, set_scalar, "vectorise nothing"},
    {"--require-vector", NULL, set_require_vector, "make a reduction left scalar an error"},
    {"--count-checks", NULL, set_count_checks, "count the checks that fail at run time"},
    {"--callers", NULL, set_callers, "add code that calls each function with arguments in memory"},
    {"-g", NULL, set_debug_info, "add lines and arguments for a debugger"},
    {"--perf-map", NULL, set_perf_map, "name loaded code for perf, in /tmp/perf-PID.map"},
    {"--name", "=FILE", set_name, "what to call the source in messages"},
    {"--language", "=LANGUAGE", set_language, "c or llvm; by default llvm for a name in .ll"},
};

unsigned options_match(Arena *arena, const char *const *words, const char *name, const char **value)
{
    size_t length = strlen(name);
    if (strncmp(words[0], name, length) != 0)
        return 0;
    const char *rest = words[0] + length;
    bool is_long = name[1] == '-';
    if (is_long && *rest && *rest != '=')
        return 0;
    *value = *rest ? rest + is_long : words[1];
    if (!*value || !**value)
        diag_fail(arena->diag, NO_LOC, "%s needs a value", name);
    return *rest ? 1 : 2;
}

unsigned options_parse_one(Arena *arena, Options *options, const char *const *words)
{
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        Setting setting = {arena, options, table[i].name, NULL};
        unsigned taken = table[i].value ? options_match(arena, words, setting.name, &setting.value)
                                        : strcmp(words[0], setting.name) == 0;
        if (taken) {
            table[i].apply(&setting);
            return taken;
        }
    }
    return gcc_flags_apply(arena, options, words[0]);
}

Options options_parse(Arena *arena, const char *const *words, size_t count)
{
    Options options = {0};
    for (size_t i = 0; i < count;) {
        const char *pair[] = {words[i], i + 1 < count ? words[i + 1] : NULL};
        unsigned taken = options_parse_one(arena, &options, pair);
        if (!taken)
            diag_fail(arena->diag, NO_LOC, "unknown option '%s'", words[i]);
        i += taken;
    }
    if (options.never_fuses && options.fp != FP_MODE_EXACT && options.fp != FP_MODE_REPRODUCIBLE)
        diag_fail(arena->diag, NO_LOC,
                  "-ffp-contract=off goes only with --fp=exact and --fp=reproducible");
    return options;
}

bool options_select(const Options *options, const char *name)
{
    return is_among(&options->functions, name) || is_among(&options->mergeable, name);
}

void options_check_selection(Arena *arena, const Options *options, Strings *found)
{
    names_sort(found->items, found->count);
    VEC_FOR (name, &options->functions)
        if (!names_contain(found->items, found->count, *name))
            diag_fail(arena->diag, NO_LOC, "--function: the source defines no function '%s'",
                      *name);
}

void options_print_help(FILE *out)
{
    enum { COLUMN = 22 };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        fprintf(out, "  %s%-*s%s\n", table[i].name, COLUMN - (int)strlen(table[i].name),
                table[i].value ? table[i].value : "", table[i].help);
}

const char *options_source_name(const Options *options)
{
    return options->name ? options->name : "<source>";
}

bool options_is_llvm(const Options *options)
{
    const char *suffix = options->name ? strrchr(options->name, '.') : NULL;
    if (options->language != LANGUAGE_BY_NAME)
        return options->language == LANGUAGE_LLVM;
    return suffix && strcasecmp(suffix, ".ll") == 0;
}
