#include "cli/trial.h"

#include "runtime/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 1024 };

/* What the child writes for its parent, in memory that they share. */
typedef struct {
    long n;
    Code running;
    bool finished;
    char error[LONGEST_MESSAGE];
    Timing timings[];
} Board;

typedef struct {
    Harness *harness;
    Code vector, scalar;
    unsigned limit_seconds;
    Board *board;
} Trial;

static void note_step(void *listener, long n, Code code)
{
    const Trial *trial = listener;
    trial->board->n = n;
    trial->board->running = code;
    alarm(code ? trial->limit_seconds : 0);
}

static const char *at_size(Arena *arena, const Kernel *kernel, long n)
{
    return kernel->sizes.items[0] ? arena_format(arena, " at n = %ld", n) : "";
}

static void check_and_time(void *argument)
{
    const Trial *trial = argument;
    Harness *harness = trial->harness;
    Arena *arena = harness->arena;
    const Kernel *kernel = harness->kernel;
    const char *difference = harness_compare(harness, trial->vector, trial->scalar);
    if (difference)
        diag_fail(arena->diag, NO_LOC,
                  "the answers of '%s' differ%s: %s\n"
                  "  if it regroups a float sum, set scale= to the size of the largest term",
                  kernel->name, at_size(arena, kernel, harness->n), difference);
    for (uint32_t i = 0; i < kernel->sizes.count; i++) {
        Entrant entrants[] = {{.code = trial->vector}, {.code = trial->scalar}};
        harness_time(harness, entrants, COUNT_OF(entrants), kernel->sizes.items[i]);
        trial->board->timings[i] =
            (Timing){harness->bytes, entrants[0].seconds, entrants[1].seconds};
    }
}

/* It leaves by _exit, as the engine and the buffered output are the parent's. */
static _Noreturn void run_child(Trial *trial)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    /* These must end it, even if one was ignored or a sanitizer catches it. */
    static const int fatal[] = {SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        signal(fatal[i], SIG_DFL);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    trial->harness->announce = note_step;
    trial->harness->listener = trial;
    Diag *diag = trial->harness->arena->diag;
    if (!diag_try(diag, check_and_time, trial))
        snprintf(trial->board->error, LONGEST_MESSAGE, "%s", diag_message(diag));
    trial->board->finished = true;
    _exit(0);
}

static _Noreturn void fail_unfinished(const Trial *trial, const Board *board, int status)
{
    Arena *arena = trial->harness->arena;
    const Kernel *kernel = trial->harness->kernel;
    const char *fate = !WIFSIGNALED(status) ? "ended the process"
                       : WTERMSIG(status) == SIGALRM
                           ? arena_format(arena, "ran for more than %u s", trial->limit_seconds)
                           : arena_format(arena, "crashed (%s)", strsignal(WTERMSIG(status)));
    diag_fail(arena->diag, NO_LOC,
              "%s '%s' %s%s\n"
              "  the arguments were made up: %s\n"
              "  if it needs others, set lengths (NAME.len=), values (NAME=LOW:HIGH) or least=",
              !board->running                   ? "making the arguments of"
              : board->running == trial->scalar ? "the scalar code of"
                                                : "the vector code of",
              kernel->name, fate, at_size(arena, kernel, board->n),
              kernel_arguments_text(arena, kernel));
}

const Timing *trial_measure(Harness *harness, Code vector, Code scalar, unsigned limit_seconds)
{
    Arena *arena = harness->arena;
    size_t size = sizeof(Board) + harness->kernel->sizes.count * sizeof(Timing);
    Trial trial = {harness, vector, scalar, limit_seconds,
                   mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    fflush(stdout);
    pid_t child = trial.board == MAP_FAILED ? -1 : fork();
    if (child < 0)
        diag_fail(arena->diag, NO_LOC, "cannot start a process: %s", strerror(errno));
    if (child == 0)
        run_child(&trial);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    const Board *board = arena_copy(arena, trial.board, size);
    munmap(trial.board, size);
    if (!board->finished)
        fail_unfinished(&trial, board, status);
    if (*board->error)
        error_raise(arena->diag, board->error);
    return board->timings;
}
