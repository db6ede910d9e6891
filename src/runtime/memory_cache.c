#include "runtime/memory_cache.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct MemoryEntry {
    Hash key;
    uint64_t last_used;
    size_t size;
    char content[];
} Entry;

typedef _Atomic(Entry *) Slot;

/* A mutex would stay locked for good in a process forked while another thread held it. This lock is
 * taken over there, which is safe because each change to the cache is one store to a slot. */
static void lock(MemoryCache *cache)
{
    pid_t self = getpid();
    while (atomic_exchange(&cache->holder, self) == self)
        nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
}

static void unlock(MemoryCache *cache)
{
    cache->holder = 0;
}

static Slot *find(MemoryCache *cache, Hash key)
{
    for (Slot *slot = cache->slots; slot < cache->slots + MEMORY_CACHE_SLOTS; slot++) {
        const Entry *entry = *slot;
        if (entry && hash_equal(entry->key, key))
            return slot;
    }
    return NULL;
}

/* Returns the entry's size, or 0, and copies it if that is `size`. */
static size_t copy_out(MemoryCache *cache, Hash key, char *buffer, size_t size)
{
    lock(cache);
    Slot *slot = find(cache, key);
    Entry *entry = slot ? *slot : NULL;
    size_t found = entry ? entry->size : 0;
    if (entry && buffer && found == size) {
        memcpy(buffer, entry->content, size);
        entry->last_used = ++cache->clock;
    }
    unlock(cache);
    return found;
}

bool memory_cache_get(MemoryCache *cache, Arena *arena, Hash key, Bytes *content)
{
    /* In two steps, as the arena must not fail while the lock is held. */
    size_t size = copy_out(cache, key, NULL, 0);
    if (size == 0)
        return false;
    char *buffer = arena_alloc(arena, 1, size);
    *content = (Bytes){buffer, size};
    return copy_out(cache, key, buffer, size) == size;
}

static void evict(Slot *slot)
{
    if (slot)
        free(atomic_exchange(slot, NULL));
}

/* An empty slot, once the entries unused for longest have made room for `size` bytes. */
static Slot *make_room(MemoryCache *cache, size_t size)
{
    for (;;) {
        Slot *empty = NULL, *oldest = NULL;
        uint64_t oldest_use = UINT64_MAX;
        size_t total = size;
        for (Slot *slot = cache->slots; slot < cache->slots + MEMORY_CACHE_SLOTS; slot++) {
            const Entry *entry = *slot;
            if (!entry) {
                empty = slot;
                continue;
            }
            total += entry->size;
            if (entry->last_used < oldest_use) {
                oldest_use = entry->last_used;
                oldest = slot;
            }
        }
        if (empty && total <= cache->limit)
            return empty;
        evict(oldest);
    }
}

void memory_cache_put(MemoryCache *cache, Hash key, Bytes content)
{
    Entry *entry = content.size <= cache->limit ? malloc(sizeof *entry + content.size) : NULL;
    if (!entry)
        return;
    *entry = (Entry){.key = key, .size = content.size};
    memcpy(entry->content, content.data, content.size);
    lock(cache);
    evict(find(cache, key));
    entry->last_used = ++cache->clock;
    atomic_store(make_room(cache, content.size), entry);
    unlock(cache);
}

void memory_cache_clear(MemoryCache *cache)
{
    for (size_t i = 0; i < MEMORY_CACHE_SLOTS; i++)
        evict(&cache->slots[i]);
}
