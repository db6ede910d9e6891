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

long watcher_resident_mib(void)
{
    char sizes[64] = "";
    int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    const char *resident = read(fd, sizes, sizeof sizes - 1) > 0 ? strchr(sizes, ' ') : NULL;
    close(fd);
    return resident ? strtol(resident, NULL, 10) * sysconf(_SC_PAGESIZE) >> 20 : 0;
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
    if (watcher->is_compiling && watcher_resident_mib() > watcher->limit_mib) {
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
