#include "backend/workers.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_AT_ONCE = 8 };

typedef struct {
    Arena *arena;
    WorkerJob *job;
    void *argument;
    uint32_t next, count;
    unsigned running;
    pid_t copies[MOST_AT_ONCE];
    struct pollfd pipes[MOST_AT_ONCE]; /* from each copy, for its error */
} Team;

static unsigned count_processors(void)
{
    cpu_set_t set;
    int count = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
    return count < MOST_AT_ONCE ? (unsigned)count : MOST_AT_ONCE;
}

static void do_next(void *argument)
{
    const Team *team = argument;
    team->job(team->argument, team->next);
}

static _Noreturn void live_as_copy(Team *team, pid_t parent, int complaints)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    Diag *diag = team->arena->diag;
    bool succeeded = diag_try(diag, do_next, team);
    _exit(!succeeded && !file_write_all(complaints, bytes_of(diag_message(diag))));
}

static void start_copy(Team *team)
{
    int ends[2] = {-1, -1};
    pid_t parent = getpid(), pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0)
        live_as_copy(team, parent, ends[1]);
    int reason = errno;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        diag_fail(team->arena->diag, NO_LOC, "cannot start a process: %s", strerror(reason));
    }
    team->copies[team->running] = pid;
    team->pipes[team->running++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
}

static int reap(Team *team, unsigned index)
{
    close(team->pipes[index].fd);
    int status = -1;
    while (waitpid(team->copies[index], &status, 0) < 0 && errno == EINTR)
        continue;
    team->running--;
    team->copies[index] = team->copies[team->running];
    team->pipes[index] = team->pipes[team->running];
    return status;
}

/* What a copy printed as it crashed is in the log, where the host looks once this process ends. */
static void await_one(Team *team)
{
    while (poll(team->pipes, team->running, -1) < 0 && errno == EINTR)
        continue;
    unsigned index = team->running - 1;
    while (index > 0 && !team->pipes[index].revents)
        index--;
    Bytes complaint = {0};
    file_read_all(team->arena, team->pipes[index].fd, &complaint);
    int status = reap(team, index);
    if (WIFSIGNALED(status))
        raise(WTERMSIG(status));
    if (status != 0)
        _exit(EXIT_FAILURE);
    if (!complaint.size)
        return;
    team->arena->diag->message = strndup(complaint.data, complaint.size);
    diag_pass_on(team->arena->diag);
}

static void do_all(void *argument)
{
    Team *team = argument;
    for (unsigned processors = count_processors(); team->next + 1 < team->count; team->next++) {
        start_copy(team);
        if (team->running == processors)
            await_one(team);
    }
    do_next(team);
    while (team->running)
        await_one(team);
}

void workers_run(Arena *arena, WorkerJob *job, void *argument, uint32_t count)
{
    Team team = {arena, job, argument, .count = count};
    if (diag_try(arena->diag, do_all, &team))
        return;
    while (team.running) {
        kill(team.copies[0], SIGKILL);
        reap(&team, 0);
    }
    diag_pass_on(arena->diag);
}
