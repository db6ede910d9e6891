#include "base/map.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct MapEntry {
    const void *key;
    uint32_t size, hash;
    void *value;
};

static struct MapEntry *probe(const Map *map, const void *key, size_t size, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        struct MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key ||
            (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0))
            return entry;
    }
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = ARENA_ARRAY(arena, struct MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        struct MapEntry entry = old.entries[i];
        if (entry.key)
            *probe(map, entry.key, entry.size, entry.hash) = entry;
    }
}

void *map_get(const Map *map, const void *key, size_t size)
{
    return map->count ? probe(map, key, size, (uint32_t)XXH3_64bits(key, size))->value : NULL;
}

void **map_slot(Arena *arena, Map *map, const void *key, size_t size)
{
    if (map->count >= map->capacity / 2)
        grow(arena, map);
    uint32_t hash = (uint32_t)XXH3_64bits(key, size);
    struct MapEntry *entry = probe(map, key, size, hash);
    if (!entry->key) {
        *entry = (struct MapEntry){arena_copy(arena, key, size), (uint32_t)size, hash, NULL};
        map->count++;
    }
    return &entry->value;
}
