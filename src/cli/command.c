#include "cli/command.h"

#include "base/options.h"

#include <limits.h>
#include <stdlib.h>

static const struct {
    const char *name;
    Action action;
} actions[] = {
    {"build", ACTION_BUILD},   {"explain", ACTION_EXPLAIN},   {"opt", ACTION_OPT},
    {"doctor", ACTION_DOCTOR}, {"help", ACTION_HELP},         {"--help", ACTION_HELP},
    {"-h", ACTION_HELP},       {"--version", ACTION_VERSION}, {"bench", ACTION_BENCH},
};

static const struct {
    const char *suffix;
    Goal goal;
} outputs[] = {{".so", GOAL_SHARED}, {".o", GOAL_OBJECT}, {".s", GOAL_ASSEMBLY}};

void command_print_help(FILE *out)
{
    fputs("usage: foldjit build FILE -o OUT [--header H] [OPTION...]\n"
          "       foldjit explain FILE [--json] [OPTION...]\n"
          "       foldjit bench FILE [--set KEY=VALUE]... [--json] [OPTION...]\n"
          "       foldjit opt FILE [--passes=PASS,...] [--stop-after=PASS] [OPTION...]\n"
          "       foldjit doctor | --help | --version\n"
          "\n"
          "  build     write a .so, .o or .s, and with --header its prototypes\n"
          "  explain   show each reduction, the plans weighed and the choice\n"
          "  bench     check and time each function against its scalar code, on made-up\n"
          "            arguments: --set sizes=8,1000 --set a.len=2*n --set a=0:9 --set k=3\n"
          "  opt       print the IR after some passes: all by default, or none\n"
          "  doctor    check the installation, and name what is missing\n"
          "\n"
          "FILE is C, LLVM IR (.ll), or - for standard input. Options:\n",
          out);
    options_print_help(out);
    fputs("  --time-limit=SECONDS  stop a compile that takes longer\n"
          "  -MD, -MMD             with build, write a rule for make; also -MF, -MT, -MQ, -MP\n"
          "gcc's usual flags, such as -std=, -O, -W and -fPIC, are honoured or refused.\n",
          out);
}

static Action find_action(Arena *arena, const char *word)
{
    if (!word)
        diag_fail(arena->diag, NO_LOC, "no command given");
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (strcmp(actions[i].name, word) == 0)
            return actions[i].action;
    diag_fail(arena->diag, NO_LOC, "unknown command '%s'", word);
}

static unsigned parse_bench_option(Arena *arena, Command *command, const char *const *words)
{
    const char *setting = NULL;
    unsigned taken = options_match(arena, words, "--set", &setting);
    if (!taken)
        return 0;
    const char *equals = strchr(setting, '=');
    if (!equals || equals == setting || !equals[1])
        diag_fail(arena->diag, NO_LOC, "--set takes KEY=VALUE, not '%s'", setting);
    VEC_PUSH(arena, &command->settings, setting);
    return taken;
}

static unsigned parse_build_option(Arena *arena, Command *command, const char *const *words)
{
    /* The output's name says as much. */
    if (strcmp(words[0], "-c") == 0 || strcmp(words[0], "-shared") == 0)
        return 1;
    unsigned taken = options_match(arena, words, "-o", &command->output);
    taken = taken ? taken : options_match(arena, words, "--header", &command->header);
    return taken ? taken : make_rule_parse_option(arena, &command->rule, words);
}

static unsigned parse_seconds(Arena *arena, const char *text)
{
    enum { MOST = 1000000 };
    char *end = NULL;
    long seconds = strtol(text, &end, 10);
    if (*end || seconds < 1 || seconds > MOST)
        diag_fail(arena->diag, NO_LOC, "--time-limit takes a number from 1 to %d, not '%s'", MOST,
                  text);
    return (unsigned)seconds;
}

/* Options that the library does not have. Returns how many words were taken. */
static unsigned parse_own_option(Arena *arena, Command *command, const char *const *words)
{
    const char *seconds = NULL;
    unsigned taken = options_match(arena, words, "--time-limit", &seconds);
    if (taken) {
        command->time_limit_ms = 1000 * parse_seconds(arena, seconds);
        return taken;
    }
    if (command->action == ACTION_OPT) {
        taken = options_match(arena, words, "--passes", &command->request.passes);
        return taken ? taken
                     : options_match(arena, words, "--stop-after", &command->request.stop_after);
    }
    if (command->action == ACTION_BUILD)
        return parse_build_option(arena, command, words);
    if (command->action == ACTION_BENCH && strcmp(words[0], "--json") != 0)
        return parse_bench_option(arena, command, words);
    taken = strcmp(words[0], "--json") == 0;
    command->json |= taken;
    return taken;
}

static unsigned parse_word(Arena *arena, Command *command, Options *options,
                           const char *const *words)
{
    if (words[0][0] != '-' || words[0][1] == 0) {
        if (command->input)
            diag_fail(arena->diag, NO_LOC, "more than one input file: '%s' and '%s'",
                      command->input, words[0]);
        command->input = words[0];
        return 1;
    }
    unsigned taken = parse_own_option(arena, command, words);
    if (taken)
        return taken;
    taken = options_parse_one(arena, options, words);
    if (!taken)
        diag_fail(arena->diag, NO_LOC, "unknown option '%s'", words[0]);
    for (unsigned i = 0; i < taken; i++)
        VEC_PUSH(arena, &command->request.options, words[i]);
    return taken;
}

static Goal find_goal(Arena *arena, const Command *command)
{
    if (command->action != ACTION_BUILD)
        return command->action == ACTION_OPT ? GOAL_IR : GOAL_REPORT;
    if (!command->output)
        diag_fail(arena->diag, NO_LOC, "build needs an output file: -o OUT");
    if (strcmp(command->output, "-") == 0)
        return GOAL_ASSEMBLY;
    const char *suffix = strrchr(command->output, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(outputs); i++)
        if (strcmp(outputs[i].suffix, suffix) == 0)
            return outputs[i].goal;
    diag_fail(arena->diag, NO_LOC, "the output's name must end in .so, .o or .s, unlike '%s'",
              command->output);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

Command command_parse(Arena *arena, const char *const *words)
{
    Command command = {.action = find_action(arena, words[0]), .time_limit_ms = UINT_MAX};
    if (command.action == ACTION_HELP || (words[1] && asks_for_help(words[1])))
        return (Command){.action = ACTION_HELP};
    if (command.action < ACTION_BUILD) {
        if (words[1])
            diag_fail(arena->diag, NO_LOC, "'%s' takes no arguments", words[0]);
        return command;
    }
    Options options = {0};
    for (words++; *words; words += parse_word(arena, &command, &options, words))
        if (asks_for_help(*words))
            return (Command){.action = ACTION_HELP};
    if (!command.input || !*command.input)
        diag_fail(arena->diag, NO_LOC, "no input file");
    if (!options.name) {
        const char *name = strcmp(command.input, "-") == 0 ? "<stdin>" : command.input;
        VEC_PUSH(arena, &command.request.options, arena_format(arena, "--name=%s", name));
    }
    command.request.goal = find_goal(arena, &command);
    make_rule_settle(arena, &command.rule, &options, command.output);
    command.request.wants_header = command.header != NULL;
    return command;
}
