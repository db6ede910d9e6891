/* The foldjit command. */
#include "base/file.h"
#include "cli/bench.h"
#include "cli/command.h"
#include "cli/doctor.h"
#include "cli/output.h"
#include "runtime/engine.h"
#include "runtime/error.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *const *words;
    fj_engine *engine;
    int status; /* to exit with, should the step in progress fail */
} Run;

static Bytes read_input(Arena *arena, const char *path)
{
    Bytes source;
    if (strcmp(path, "-") == 0 ? !file_read_all(arena, STDIN_FILENO, &source)
                               : !file_read(arena, path, &source))
        diag_fail(arena->diag, NO_LOC, "cannot read '%s': %s", path, strerror(errno));
    return source;
}

static void compile(Arena *arena, fj_engine *engine, const Command *command)
{
    Request request = command->request;
    request.source = read_input(arena, command->input);
    Reply reply = pool_ask(&engine->pool, arena, request);
    if (command->action == ACTION_EXPLAIN)
        reply.output = bytes_of(command->json ? reply.report_json : reply.report);
    Output outputs[3] = {
        {.path = command->output ? command->output : "-",
         .content = reply.output,
         .mode = request.goal == GOAL_SHARED ? 0777 : 0666},
    };
    size_t count = 1;
    if (command->header)
        outputs[count++] = (Output){command->header, bytes_of(reply.header), .mode = 0666};
    if (command->rule.wanted)
        outputs[count++] = (Output){
            command->rule.path,
            make_rule_text(arena, &command->rule, command->input, &reply.included), .mode = 0666};
    output_write(arena, outputs, count, command->input);
}

static void run_command(Arena *arena, void *argument)
{
    Run *run = argument;
    run->status = EXIT_USAGE;
    Command command = command_parse(arena, run->words);
    run->status = EXIT_FAILURE;
    run->engine = fj_engine_new(&(fj_config){
        .time_limit_ms = command.time_limit_ms,
        .cache_dir = command.action == ACTION_BENCH ? "off" : NULL,
    });
    if (!run->engine)
        diag_fail(arena->diag, NO_LOC, "out of memory");
    bool succeeded = true;
    if (command.action == ACTION_HELP)
        command_print_help(stdout);
    else if (command.action == ACTION_VERSION)
        printf("foldjit %s\n", fj_version());
    else if (command.action == ACTION_DOCTOR)
        succeeded = doctor_examine(arena, run->engine);
    else if (command.action == ACTION_BENCH)
        succeeded = bench_file(arena, run->engine, &command, read_input(arena, command.input));
    else
        compile(arena, run->engine, &command);
    if (fflush(stdout) != 0)
        diag_fail(arena->diag, NO_LOC, "cannot write '<stdout>': %s", strerror(errno));
    run->status = succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **arguments)
{
    Run run = {.words = (const char *const *)arguments + (count > 0)};
    fj_error *error = NULL;
    if (!error_guard(run_command, &run, &error))
        fputs(fj_error_message(error), stderr);
    if (run.status == EXIT_USAGE)
        fputs("Run 'foldjit --help' for the commands and options.\n", stderr);
    fj_error_free(error);
    fj_engine_free(run.engine);
    return run.status;
}
