/* The command line, parsed. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/protocol.h"
#include "cli/makefile.h"

#include <stdio.h>

/* Those from ACTION_BUILD on compile a file. */
typedef enum {
    ACTION_HELP,
    ACTION_VERSION,
    ACTION_DOCTOR,
    ACTION_BUILD,
    ACTION_EXPLAIN,
    ACTION_OPT,
    ACTION_BENCH
} Action;

typedef struct {
    Action action;
    const char *input;           /* "-" for standard input */
    const char *output, *header; /* NULL if not asked for */
    MakeRule rule;
    Strings settings; /* each is KEY=VALUE */
    bool json;
    unsigned time_limit_ms;
    Request request; /* all but the source */
} Command;

/* `words` starts after the program's name and ends in NULL. Fails on a mistake of usage. */
Command command_parse(Arena *arena, const char *const *words);

void command_print_help(FILE *out);

#endif
