/* The compiler's replies, kept in memory and on disk. */
#ifndef RUNTIME_CACHE_H
#define RUNTIME_CACHE_H

#include "base/protocol.h"
#include "runtime/disk_cache.h"
#include "runtime/memory_cache.h"

#include <foldjit.h>

typedef struct {
    Hash context; /* stands for the compiler's build and the processor */
    MemoryCache memory;
    DiskCache disk;
} Cache;

/* `cache` is zeroed, and `arena` lasts as long as it does. */
void cache_set_up(Cache *cache, Arena *arena, const fj_config *config, const char *compiler);

/* Covers all that a reply depends on but the included files, which the reply lists. */
Hash cache_key(const Cache *cache, Arena *arena, const Request *request);

/* Where a reply was found whose included files are still the same; FJ_FROM_COMPILER for nowhere. */
fj_origin cache_get(Cache *cache, Arena *arena, Hash key, Reply *reply);
void cache_put(Cache *cache, Arena *arena, Hash key, const Reply *reply);

#endif
