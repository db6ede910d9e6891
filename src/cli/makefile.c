#include "cli/makefile.h"

typedef VEC(char) Text;

static void append(Arena *arena, Text *text, const char *more)
{
    for (; *more; more++)
        VEC_PUSH(arena, text, *more);
}

/* Make halves the backslashes before a blank, and no others. */
static const char *quote(Arena *arena, const char *name)
{
    if (strchr(name, '\n'))
        diag_fail(arena->diag, NO_LOC, "a rule for make cannot hold a name with a line break");
    Text text = {0};
    for (const char *c = name; *c; c++) {
        const char *after = c + strspn(c, "\\");
        if (*after == ' ' || *after == '\t' || *c == '#')
            VEC_PUSH(arena, &text, '\\');
        else if (*c == '$')
            VEC_PUSH(arena, &text, '$');
        VEC_PUSH(arena, &text, *c);
    }
    VEC_PUSH(arena, &text, 0);
    return text.items;
}

unsigned make_rule_parse_option(Arena *arena, MakeRule *rule, const char *const *words)
{
    if (strcmp(words[0], "-MD") == 0 || strcmp(words[0], "-MMD") == 0) {
        rule->wanted = true;
        rule->omits_system = words[0][2] == 'M';
        return 1;
    }
    if (strcmp(words[0], "-MP") == 0)
        return rule->adds_phonies = true;
    const char *target = NULL;
    unsigned taken = options_match(arena, words, "-MQ", &target);
    if (taken)
        target = quote(arena, target);
    else
        taken = options_match(arena, words, "-MT", &target);
    if (!taken)
        return options_match(arena, words, "-MF", &rule->path);
    VEC_PUSH(arena, &rule->targets, target);
    return taken;
}

void make_rule_settle(Arena *arena, MakeRule *rule, const Options *options, const char *output)
{
    if (!rule->wanted) {
        if (rule->path || rule->targets.count || rule->adds_phonies)
            diag_fail(arena->diag, NO_LOC, "-MF, -MT, -MQ and -MP need -MD or -MMD");
        return;
    }
    const char *suffix = strrchr(output, '.');
    if (!suffix && !(rule->path && rule->targets.count))
        diag_fail(arena->diag, NO_LOC, "with -o -, a rule for make needs -MF and -MT");
    if (!rule->path)
        rule->path = arena_format(arena, "%.*s.d", (int)(suffix - output), output);
    if (!rule->targets.count)
        VEC_PUSH(arena, &rule->targets, quote(arena, output));
    static const char *const usual[] = {"/usr/include", "/usr/local/include", "/usr/lib/gcc"};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        VEC_PUSH(arena, &rule->system_dirs, usual[i]);
    VEC_FOR (folder, &options->system_dirs)
        VEC_PUSH(arena, &rule->system_dirs, *folder);
    VEC_FOR (folder, &options->late_dirs)
        VEC_PUSH(arena, &rule->system_dirs, *folder);
}

static bool is_listed(const MakeRule *rule, const Dependency *file)
{
    VEC_FOR (folder, &rule->system_dirs)
        if (rule->omits_system && name_starts_with(file->path, *folder) &&
            file->path[strlen(*folder)] == '/')
            return false;
    return file->exists;
}

Bytes make_rule_text(Arena *arena, const MakeRule *rule, const char *input,
                     const Dependencies *included)
{
    Text text = {0}, phonies = {0};
    VEC_FOR (target, &rule->targets)
        append(arena, &text, arena_format(arena, "%s%s", text.count ? " " : "", *target));
    append(arena, &text, ":");
    if (strcmp(input, "-") != 0)
        append(arena, &text, arena_format(arena, " %s", quote(arena, input)));
    VEC_FOR (file, included) {
        if (!is_listed(rule, file))
            continue;
        const char *name = quote(arena, file->path);
        append(arena, &text, arena_format(arena, " \\\n %s", name));
        append(arena, &phonies, arena_format(arena, "%s:\n", name));
    }
    append(arena, &text, "\n");
    if (rule->adds_phonies)
        VEC_FOR (c, &phonies)
            VEC_PUSH(arena, &text, *c);
    return (Bytes){text.items, text.count};
}
