#include "runtime/child.h"

#include "base/file.h"
#include "base/protocol.h"
#include "runtime/fork_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_EXCERPT_BYTES = 2000, PROBE_BYTES = 64 << 10, NO_STATUS = -1 };

/* What posix_spawn needs, made ready before anything is held that a failure would leak. */
typedef struct {
    const char *program;
    Strings environment;
    char temporary_setting[PATH_MAX + sizeof "TMPDIR="];
} Launch;

/* Those that are replaced, and those that would change what `as` and `ld` write. */
static const char *const withheld_settings[] = {
    "TMPDIR=*",      "LC_ALL=*",      "PATH=*",      "LD_PRELOAD=*",
    "LD_RUN_PATH=*", "LDEMULATION=*", "GNUTARGET=*",
};

/* The host's environment, but with the system's tools in reach and messages in English. */
static void prepare_environment(Arena *arena, Launch *launch)
{
    const char *path = secure_getenv("PATH");
    bool has_path = path && *path;
    Strings *settings = &launch->environment;
    VEC_PUSH(arena, settings, launch->temporary_setting);
    VEC_PUSH(arena, settings, "LC_ALL=C");
    VEC_PUSH(arena, settings,
             arena_format(arena, "PATH=%s%s/usr/bin:/bin", has_path ? path : "", &":"[!has_path]));
    for (char **setting = environ; setting && *setting; setting++)
        if (!names_match(withheld_settings, COUNT_OF(withheld_settings), *setting))
            VEC_PUSH(arena, settings, *setting);
    VEC_PUSH(arena, settings, NULL);
}

/* The child inherits no other descriptor. These functions return 0 or an errno. */
static int plan_descriptors(posix_spawn_file_actions_t *actions, int socket, const char *folder)
{
    char log[PATH_MAX + sizeof "/" COMPILER_LOG];
    snprintf(log, sizeof log, "%s/" COMPILER_LOG, folder);
    bool failed =
        posix_spawn_file_actions_adddup2(actions, socket, COMPILER_SOCKET) ||
        posix_spawn_file_actions_addclosefrom_np(actions, COMPILER_SOCKET + 1) ||
        posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) ||
        posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT, 0600) ||
        posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
    return failed ? ENOMEM : 0;
}

/* In a group of its own, it gets no signal from the terminal and can be stopped with its tools. */
static void plan_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                             POSIX_SPAWN_SETPGROUP);
}

static int spawn(Child *child, Launch *launch, int socket)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    plan_signals(&attributes);
    snprintf(launch->temporary_setting, sizeof launch->temporary_setting, "TMPDIR=%s",
             child->folder);
    const char *arguments[] = {launch->program, "--serve", child->folder, NULL};
    int reason = plan_descriptors(&actions, socket, child->folder);
    if (!reason)
        reason = posix_spawn(&child->pid, launch->program, &actions, &attributes,
                             (char *const *)arguments, (char *const *)launch->environment.items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return reason;
}

static int connect_and_spawn(Child *child, Launch *launch)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    /* A host that has closed a standard stream may still print to it. */
    child->socket = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    struct stat status;
    int reason = child->socket < 0 || fstat(child->socket, &status) != 0 ? errno : 0;
    if (!reason) {
        child->socket_identity = file_identity(&status);
        reason = spawn(child, launch, ends[1]);
    }
    close(ends[0]);
    close(ends[1]);
    return reason;
}

Child *child_start(Arena *arena, const char *program)
{
    Launch *launch = ARENA_NEW(arena, Launch);
    launch->program = program;
    prepare_environment(arena, launch);
    Child *child = malloc(sizeof *child);
    if (!child)
        diag_fail(arena->diag, NO_LOC, "out of memory");
    *child = (Child){.parent = getpid(), .socket = -1};

    const char *root = file_temporary_root();
    snprintf(child->folder, sizeof child->folder, "%s/foldjit-XXXXXX", root);
    if (!mkdtemp(child->folder)) {
        int reason = errno;
        free(child);
        diag_fail(arena->diag, NO_LOC, "cannot make a folder in '%s': %s", root, strerror(reason));
    }
    /* A fork that kept the child's end of the socket would hide the child's death. */
    fork_guard_enter();
    /* Under an emulator, posix_spawn learns too late that there is no such program. */
    int reason = access(program, X_OK) == 0 ? connect_and_spawn(child, launch) : errno;
    fork_guard_leave();
    if (reason) {
        child_free(child);
        diag_fail(arena->diag, NO_LOC, "cannot start the compiler '%s': %s", program,
                  strerror(reason));
    }
    return child;
}

static bool owns_folder(const Child *child)
{
    struct stat status;
    return lstat(child->folder, &status) == 0 && S_ISDIR(status.st_mode) &&
           status.st_uid == geteuid();
}

static bool owns_socket(const Child *child)
{
    struct stat status;
    return child->socket >= 0 && fstat(child->socket, &status) == 0 &&
           file_is_same(file_identity(&status), child->socket_identity);
}

bool child_is_usable(const Child *child)
{
    return child->parent == getpid() && owns_socket(child) && owns_folder(child);
}

/* Returns the wait status, or NO_STATUS if the host took it or ignores SIGCHLD. */
static int stop(Child *child)
{
    pid_t pid = child->pid;
    child->pid = 0;
    /* Once the host has reaped the child, its id may be given to any other process. */
    siginfo_t info;
    if (pid <= 0 || waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        getpgid(pid) != pid || kill(-pid, SIGKILL) != 0)
        return NO_STATUS;
    int status = 0;
    while (waitpid(pid, &status, 0) < 0)
        if (errno != EINTR)
            return NO_STATUS;
    return status;
}

static const char *describe_status(Arena *arena, int status)
{
    if (status == NO_STATUS)
        return "stopped";
    if (WIFEXITED(status))
        return arena_format(arena, "exited with status %d", WEXITSTATUS(status));
    return arena_format(arena, "was killed by signal %d", WTERMSIG(status));
}

/* A compiler that finds the disk full cannot say so, as its log is on that disk. */
static const char *describe_lack_of_room(Arena *arena, const Child *child)
{
    Bytes probe = {arena_alloc(arena, 1, PROBE_BYTES), PROBE_BYTES};
    if (file_write_beside(arena, arena_format(arena, "%s/probe", child->folder), probe, 0600) ||
        (errno != ENOSPC && errno != EDQUOT))
        return "";
    return arena_format(arena, ": " FILE_NO_ROOM " (%s)", strerror(errno));
}

const char *child_post_mortem(Arena *arena, Child *child)
{
    const char *ending = describe_status(arena, stop(child));
    ending = arena_format(arena, "%s%s", ending, describe_lack_of_room(arena, child));
    Bytes log = {0};
    file_read(arena, arena_format(arena, "%s/" COMPILER_LOG, child->folder), &log);
    while (log.size && log.data[log.size - 1] == '\n')
        log.size--;
    if (log.size == 0)
        return ending;
    size_t shown = log.size < LOG_EXCERPT_BYTES ? log.size : LOG_EXCERPT_BYTES;
    return arena_format(arena, "%s, after printing:\n%.*s", ending, (int)shown,
                        log.data + log.size - shown);
}

void child_free(Child *child)
{
    if (!child)
        return;
    if (child->parent == getpid()) {
        stop(child);
        if (owns_folder(child))
            file_remove_folder(child->folder);
    }
    if (owns_socket(child))
        close(child->socket);
    free(child);
}
