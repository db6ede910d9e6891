/* Hash maps from byte strings to pointers, in an arena. A zeroed one is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/arena.h"

typedef struct {
    struct MapEntry *entries;
    uint32_t count, capacity;
} Map;

/* NULL if the key is absent. A struct used as a key must have no unset padding. */
void *map_get(const Map *map, const void *key, size_t size);

/* Where the key's value is kept, valid until the next call. A new key is copied and holds NULL. */
void **map_slot(Arena *arena, Map *map, const void *key, size_t size);

#endif
