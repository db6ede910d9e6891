#include "base/map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A small table grows in longer strides, as moving its entries costs more than the room. */
enum { FIRST_CAPACITY = 16, SMALL_CAPACITY = 4096 };

struct MapEntry {
    union {
        uint64_t word;
        const void *bytes;
    };
    uint32_t size, hash; /* the hash is odd, or 0 in an empty entry */
    void *value;
};

static uint32_t hash_word(uint64_t key)
{
    const uint64_t golden = 0x9e3779b97f4a7c15U;
    key *= golden;
    return (uint32_t)((key ^ key >> 32) * golden >> 32) | 1;
}

static uint32_t hash_bytes(const void *key, size_t size)
{
    return (uint32_t)XXH3_64bits(key, size) | 1;
}

static struct MapEntry *entry_at(const Map *map, uint32_t hash, uint32_t step)
{
    return &map->entries[((hash >> 1) + step) & (map->capacity - 1)];
}

static struct MapEntry *find_word(const Map *map, uint64_t key, size_t size, uint32_t hash)
{
    for (uint32_t i = 0;; i++) {
        struct MapEntry *entry = entry_at(map, hash, i);
        if (!entry->hash || (entry->size == size && entry->word == key))
            return entry;
    }
}

static struct MapEntry *find_bytes(const Map *map, const void *key, size_t size, uint32_t hash)
{
    for (uint32_t i = 0;; i++) {
        struct MapEntry *entry = entry_at(map, hash, i);
        if (!entry->hash ||
            (entry->hash == hash && entry->size == size && memcmp(entry->bytes, key, size) == 0))
            return entry;
    }
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity =
        !old.capacity ? FIRST_CAPACITY : old.capacity * (old.capacity < SMALL_CAPACITY ? 4 : 2);
    map->entries = ARENA_ARRAY(arena, struct MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        uint32_t hash = old.entries[i].hash, step = 0;
        if (!hash)
            continue;
        while (entry_at(map, hash, step)->hash)
            step++;
        *entry_at(map, hash, step) = old.entries[i];
    }
}

void *map_get_word(const Map *map, uint64_t key, size_t size)
{
    return find_word(map, key, size, hash_word(key))->value;
}

void *map_get_long(const Map *map, const void *key, size_t size)
{
    return find_bytes(map, key, size, hash_bytes(key, size))->value;
}

void **map_word_slot(Arena *arena, Map *map, uint64_t key, size_t size)
{
    if (map->count >= map->capacity / 2)
        grow(arena, map);
    uint32_t hash = hash_word(key);
    struct MapEntry *entry = find_word(map, key, size, hash);
    if (!entry->hash) {
        *entry = (struct MapEntry){.word = key, .size = (uint32_t)size, .hash = hash};
        map->count++;
    }
    return &entry->value;
}

void **map_long_slot(Arena *arena, Map *map, const void *key, size_t size)
{
    if (map->count >= map->capacity / 2)
        grow(arena, map);
    uint32_t hash = hash_bytes(key, size);
    struct MapEntry *entry = find_bytes(map, key, size, hash);
    if (!entry->hash) {
        *entry = (struct MapEntry){
            .bytes = arena_copy(arena, key, size), .size = (uint32_t)size, .hash = hash};
        map->count++;
    }
    return &entry->value;
}
