/* Hash maps from byte strings to pointers, in an arena. A zeroed one is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/arena.h"

#include <string.h>

typedef struct {
    struct MapEntry *entries;
    uint32_t count, capacity;
} Map;

/* Most keys are ids and addresses. Those that fit a word are kept in the table itself. */
void *map_get_word(const Map *map, uint64_t key, size_t size);
void **map_word_slot(Arena *arena, Map *map, uint64_t key, size_t size);
void *map_get_long(const Map *map, const void *key, size_t size);
void **map_long_slot(Arena *arena, Map *map, const void *key, size_t size);

static inline uint64_t map_word(const void *key, size_t size)
{
    uint64_t word = 0;
    if (size)
        memcpy(&word, key, size);
    return word;
}

/* NULL if the key is absent. A struct used as a key must have no unset padding. */
static inline void *map_get(const Map *map, const void *key, size_t size)
{
    return !map->count                ? NULL
           : size <= sizeof(uint64_t) ? map_get_word(map, map_word(key, size), size)
                                      : map_get_long(map, key, size);
}

/* Where the key's value is kept, valid until the next call. A new key is copied and holds NULL. */
static inline void **map_slot(Arena *arena, Map *map, const void *key, size_t size)
{
    return size <= sizeof(uint64_t) ? map_word_slot(arena, map, map_word(key, size), size)
                                    : map_long_slot(arena, map, key, size);
}

#endif
