/* Memory is limited by sampling the resident size. A resource limit would count reserved addresses,
 * which sanitizers and emulators take by the terabyte, and libgccjit would crash on meeting it. */
#include "driver/watcher.h"

#include "base/channel.h"
#include "base/file.h"
#include "base/protocol.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { SAMPLE_NANOSECONDS = 20 * 1000 * 1000 };

typedef struct {
    char text[256];
} Line;

/* Empty if the file cannot be read. */
static Line read_line(const char *path)
{
    Line line = {""};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return line;
    if (read(fd, line.text, sizeof line.text - 1) < 0)
        line.text[0] = 0;
    close(fd);
    return line;
}

static long resident_mib(const char *path)
{
    Line sizes = read_line(path);
    const char *resident = strchr(sizes.text, ' ');
    return resident ? strtol(resident, NULL, 10) * sysconf(_SC_PAGESIZE) >> 20 : 0;
}

long watcher_resident_mib(void)
{
    return resident_mib("/proc/self/statm");
}

/* Each of the copies that compile a large module has the same allowance. */
static bool is_over_limit(long limit_mib)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
    Line children = read_line(path);
    char *rest = children.text;
    for (long child; (child = strtol(rest, &rest, 10)) > 0;) {
        snprintf(path, sizeof path, "/proc/%ld/statm", child);
        if (resident_mib(path) > limit_mib)
            return true;
    }
    return watcher_resident_mib() > limit_mib;
}

/* A host that dies cannot clean up, and a compile must not outlive it. */
static _Noreturn void end_process(const Watcher *watcher)
{
    file_remove_folder(watcher->folder);
    if (getpgrp() == getpid())
        kill(0, SIGKILL);
    _exit(EXIT_SUCCESS);
}

static void check_memory(Watcher *watcher)
{
    pthread_mutex_lock(&watcher->lock);
    if (watcher->is_compiling && is_over_limit(watcher->limit_mib)) {
        channel_send(COMPILER_SOCKET, watcher->refusal, NO_DEADLINE);
        end_process(watcher);
    }
    pthread_mutex_unlock(&watcher->lock);
}

static void *watch(void *argument)
{
    Watcher *watcher = argument;
    struct pollfd events[] = {{.fd = COMPILER_SOCKET, .events = POLLRDHUP},
                              {.fd = watcher->timer, .events = POLLIN}};
    while (poll(events, COUNT_OF(events), -1) < 0 || !events[0].revents) {
        uint64_t ticks = 0;
        if (read(watcher->timer, &ticks, sizeof ticks) > 0)
            check_memory(watcher);
    }
    end_process(watcher);
}

void watcher_start(Watcher *watcher, Arena *arena)
{
    Reply refusal = {
        .error = arena_format(arena,
                              "foldjit: error: the compiler went over its memory limit of %ld MiB; "
                              "FOLDJIT_CC_MEMORY_LIMIT sets another\n",
                              watcher->limit_mib),
        .is_last = true};
    watcher->refusal = reply_encode(arena, &refusal);
    watcher->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    if (watcher->timer < 0 || pthread_mutex_init(&watcher->lock, NULL) != 0 ||
        pthread_create(&watcher->thread, NULL, watch, watcher) != 0)
        diag_fail(arena->diag, NO_LOC, "cannot start a thread");
}

void watcher_set_compiling(Watcher *watcher, bool is_compiling)
{
    pthread_mutex_lock(&watcher->lock);
    watcher->is_compiling = is_compiling;
    pthread_mutex_unlock(&watcher->lock);
    struct timespec period = {.tv_nsec =
                                  is_compiling && watcher->limit_mib ? SAMPLE_NANOSECONDS : 0};
    timerfd_settime(watcher->timer, 0, &(struct itimerspec){period, period}, NULL);
}
