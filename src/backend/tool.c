#include "backend/tool.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_STARTED = 127, LONGEST_COMPLAINT = 2000 };

bool tool_exists(Arena *arena, const char *name)
{
    const char *path = getenv("PATH");
    char *rest = arena_format(arena, "%s", path ? path : "");
    for (const char *folder; (folder = strtok_r(rest, ":", &rest));)
        if (access(arena_format(arena, "%s/%s", folder, name), X_OK) == 0)
            return true;
    return false;
}

static int spawn(pid_t *child, const char *const *arguments, int input, int output)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && !error; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, stream == STDIN_FILENO ? input : output,
                                                 stream);
    if (!error)
        error =
            posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

Tool tool_start(Arena *arena, const char *const *arguments, const char *input)
{
    int in[2] = {-1, -1}, out[2] = {-1, -1};
    pid_t pid = 0;
    /* Written while this process still reads the pipe, the input cannot raise SIGPIPE. */
    bool ready = pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0 &&
                 file_write_all(in[1], bytes_of(input));
    int error = ready ? spawn(&pid, arguments, in[0], out[1]) : errno;
    close(in[0]);
    close(out[1]);
    if (ready && !error)
        return (Tool){pid, in[1], out[0]};
    close(in[1]);
    close(out[0]);
    diag_fail(arena->diag, NO_LOC, "cannot run '%s': %s%s", arguments[0], strerror(error),
              error == ENOENT ? "; install binutils" : "");
}

static int reap(Tool *tool)
{
    close(tool->output);
    int status = -1;
    while (waitpid(tool->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    *tool = (Tool){0};
    return status;
}

const char *tool_finish(Arena *arena, Tool *tool)
{
    close(tool->input);
    tool->input = -1;
    Bytes complaint = {0};
    file_read_all(arena, tool->output, &complaint);
    int status = reap(tool);
    if (status == 0)
        return NULL;
    while (complaint.size && complaint.data[complaint.size - 1] == '\n')
        complaint.size--;
    if (complaint.size)
        return arena_string(arena, complaint.data,
                            complaint.size < LONGEST_COMPLAINT ? complaint.size
                                                               : LONGEST_COMPLAINT);
    /* Under an emulator, posix_spawn learns too late that there is no such program. */
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_STARTED)
        return "it could not be started; install binutils";
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no reason";
}

void tool_cancel(Tool *tool)
{
    if (!tool->pid)
        return;
    kill(tool->pid, SIGKILL);
    close(tool->input);
    reap(tool);
}
