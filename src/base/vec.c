#include "base/vec.h"

#include <string.h>

void *vec_make_room(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    if (count > UINT32_MAX / 2)
        diag_fail(arena->diag, NO_LOC, "out of memory");
    *capacity = count ? 2 * count : 4;
    void *larger = arena_alloc(arena, *capacity, size);
    return count ? memcpy(larger, items, count * size) : larger;
}
