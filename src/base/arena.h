/* Memory that is freed all at once. Running out fails the compilation through `diag`. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/diag.h"

typedef struct {
    Diag *diag;
    struct ArenaChunk *chunks;
    char *next;
    size_t left, uncleared; /* after `next`: zeroed bytes, and then the rest of the chunk */
    uint64_t allocated;     /* bytes, freed ones too: a measure of the work done with it */
} Arena;

/* Zeroed and aligned for any type. Never NULL. */
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Frees everything; the arena can be used again. */
void arena_release(Arena *arena);
/* Leaves the arena empty and returns what it held. Taking that back frees what came between. */
Arena arena_set_aside(Arena *arena);
void arena_take_back(Arena *arena, Arena held);
/* As that, but keeps what came between. */
void arena_rejoin(Arena *arena, Arena held);

#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))
#define ARENA_NEW(arena, type) ARENA_ARRAY(arena, type, 1)

#endif
