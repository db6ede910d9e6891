/* The entries that an engine used last. A zeroed one holds nothing. */
#ifndef RUNTIME_MEMORY_CACHE_H
#define RUNTIME_MEMORY_CACHE_H

#include "base/arena.h"
#include "base/hash.h"

#include <sys/types.h>

enum { MEMORY_CACHE_SLOTS = 256 };

typedef struct {
    size_t limit;          /* bytes */
    _Atomic(pid_t) holder; /* the lock: the process of the thread that has it, or 0 */
    uint64_t clock;
    _Atomic(struct MemoryEntry *) slots[MEMORY_CACHE_SLOTS];
} MemoryCache;

/* Copies the entry to the arena. */
bool memory_cache_get(MemoryCache *cache, Arena *arena, Hash key, Bytes *content);
/* Does nothing if there is no room to be had. */
void memory_cache_put(MemoryCache *cache, Hash key, Bytes content);
void memory_cache_clear(MemoryCache *cache);

#endif
