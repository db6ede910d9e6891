/* A thread of foldjit-cc that ends the process when the host has gone, or when a compile takes too
 * much memory. */
#ifndef DRIVER_WATCHER_H
#define DRIVER_WATCHER_H

#include "base/arena.h"
#include "base/bytes.h"

#include <pthread.h>

typedef struct {
    const char *folder; /* to remove at the end */
    long limit_mib;     /* 0 for none */
    Bytes refusal;      /* the reply for a compile that passes the limit */
    int timer;
    pthread_t thread;
    pthread_mutex_t lock; /* keeps the watcher's reply apart from the compile's own */
    bool is_compiling;
} Watcher;

/* Takes a zeroed watcher with its `folder` and `limit_mib` set. The arena must last. */
void watcher_start(Watcher *watcher, Arena *arena);

/* While this is on, the watcher may answer the request in the compile's place. */
void watcher_set_compiling(Watcher *watcher, bool is_compiling);

/* The memory that this process holds; 0 if that is not known. */
long watcher_resident_mib(void);

#endif
