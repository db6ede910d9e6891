/* Another program, started ahead of its work. It waits for the end of its standard input, so that
 * it is loaded while this process does something else. */
#ifndef BACKEND_TOOL_H
#define BACKEND_TOOL_H

#include "base/arena.h"

#include <sys/types.h>

/* A zeroed one is not running. */
typedef struct {
    pid_t pid;
    int input, output;
} Tool;

/* Whether PATH has the program. */
bool tool_exists(Arena *arena, const char *name);

/* `arguments` ends in NULL. `input` is a few bytes at most. Fails if the program is not there. */
Tool tool_start(Arena *arena, const char *const *arguments, const char *input);

/* Lets it do its work. NULL if that succeeds, else what it printed. */
const char *tool_finish(Arena *arena, Tool *tool);

/* Ends it, if it is running. */
void tool_cancel(Tool *tool);

#endif
