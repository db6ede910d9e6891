#include "runtime/fork_guard.h"

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

/* The host may hold a lock that the other side needs, as when it forks in a library's constructor.
 * So after this long, either side goes on unguarded. */
enum { PATIENCE_SECONDS = 10 };

/* A fork is the writer. It has priority, or threads that load all the time would starve it. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local bool holds_gate;

static void take_gate(int (*lock)(pthread_rwlock_t *, const struct timespec *))
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    holds_gate = lock(&gate, &deadline) == 0;
}

void fork_guard_enter(void)
{
    take_gate(pthread_rwlock_timedrdlock);
}

void fork_guard_leave(void)
{
    if (holds_gate)
        pthread_rwlock_unlock(&gate);
    holds_gate = false;
}

static void before_fork(void)
{
    take_gate(pthread_rwlock_timedwrlock);
}

/* The copy cannot unlock: its thread has another id, and the waiting threads are gone. */
static void reset_in_copy(void)
{
    gate = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    holds_gate = false;
}

/* Registered at load, this runs after the host's own handlers have taken their locks. */
__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, fork_guard_leave, reset_in_copy);
}
