/* foldjit bench: a file's functions against their scalar code, on made-up arguments. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "cli/command.h"

#include <foldjit.h>

/* Prints the times. False, with a message printed, if some function could not be measured. */
bool bench_file(Arena *arena, fj_engine *engine, const Command *command, Bytes source);

#endif
