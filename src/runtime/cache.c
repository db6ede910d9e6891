#include "runtime/cache.h"

#include "runtime/processor.h"

#include <gnu/libc-version.h>
#include <sys/stat.h>

enum { DEFAULT_MEMORY_BYTES = 4 << 20, DEFAULT_DISK_BYTES = 128 << 20 };

/* Hashing the compiler itself would take longer than all the rest of a hit. */
static Hash identify_build(const char *compiler)
{
    struct stat status = {0};
    stat(compiler, &status);
    int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                       (int64_t)status.st_ino};
    return hash_append(hash_bytes(bytes_of(PACKAGE_VERSION)),
                       (Bytes){(const char *)facts, sizeof facts});
}

void cache_set_up(Cache *cache, Arena *arena, const fj_config *config, const char *compiler)
{
    if (config->no_cache)
        return;
    Hash processor = processor_fingerprint();
    cache->context =
        hash_append(identify_build(compiler), (Bytes){(const char *)&processor, sizeof processor});
    /* A module asks for the versions of symbols that it was linked against. */
    cache->context = hash_append(cache->context, bytes_of(gnu_get_libc_version()));
    cache->memory.limit =
        config->memory_cache_bytes ? config->memory_cache_bytes : DEFAULT_MEMORY_BYTES;
    cache->disk.limit = config->disk_cache_bytes ? config->disk_cache_bytes : DEFAULT_DISK_BYTES;
    cache->disk.folder = disk_cache_choose_folder(arena, config->cache_dir);
}

Hash cache_key(const Cache *cache, Arena *arena, const Request *request)
{
    return hash_append(cache->context, request_encode(arena, request));
}

static bool is_current(Arena *arena, Bytes entry, Reply *reply)
{
    return reply_decode(arena, entry, reply) && dependencies_are_current(arena, &reply->included);
}

fj_origin cache_get(Cache *cache, Arena *arena, Hash key, Reply *reply)
{
    Bytes entry;
    if (memory_cache_get(&cache->memory, arena, key, &entry) && is_current(arena, entry, reply))
        return FJ_FROM_MEMORY;
    if (!disk_cache_get(&cache->disk, arena, key, &entry) || !is_current(arena, entry, reply))
        return FJ_FROM_COMPILER;
    memory_cache_put(&cache->memory, key, entry);
    return FJ_FROM_DISK;
}

void cache_put(Cache *cache, Arena *arena, Hash key, const Reply *reply)
{
    Bytes entry = reply_encode(arena, reply);
    memory_cache_put(&cache->memory, key, entry);
    disk_cache_put(&cache->disk, arena, key, entry);
}
