#include "base/arena.h"

#include "base/align.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 64 * 1024, CLEARED_AT_ONCE = 2048, ALIGNMENT = alignof(max_align_t) };

struct ArenaChunk {
    struct ArenaChunk *next;
    alignas(max_align_t) char data[];
};

/* `chunk` is new from the heap. */
static char *keep_chunk(Arena *arena, struct ArenaChunk *chunk)
{
    if (!chunk)
        diag_fail(arena->diag, NO_LOC, "out of memory");
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->data;
}

/* Large tables are often sparse, and calloc touches no page that is new from the system. */
static char *own_chunk(Arena *arena, size_t size)
{
    arena->allocated += size;
    return keep_chunk(arena, calloc(1, sizeof(struct ArenaChunk) + size));
}

/* A chunk is cleared a stretch at a time, which is quicker than for each small object. */
static __attribute__((noinline)) void *allocate_slowly(Arena *arena, size_t bytes)
{
    if (bytes > PTRDIFF_MAX / 2)
        diag_fail(arena->diag, NO_LOC, "out of memory");
#ifdef ARENA_SEPARATE_OBJECTS
    /* So that ASan sees where each one ends. */
    return own_chunk(arena, bytes);
#endif
    bytes = bytes ? align_up(bytes, ALIGNMENT) : ALIGNMENT;
    if (bytes > CHUNK_SIZE / 4)
        return own_chunk(arena, bytes);
    if (bytes > arena->left + arena->uncleared) {
        arena->next = keep_chunk(arena, malloc(sizeof(struct ArenaChunk) + CHUNK_SIZE));
        arena->left = 0;
        arena->uncleared = CHUNK_SIZE;
    }
    size_t more = bytes > arena->left ? align_up(bytes - arena->left, CLEARED_AT_ONCE) : 0;
    memset(arena->next + arena->left, 0, more);
    arena->allocated += more;
    arena->uncleared -= more;
    arena->left += more - bytes;
    arena->next += bytes;
    return arena->next - bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = SIZE_MAX;
    if (bytes == 0 || bytes > arena->left)
        return allocate_slowly(arena, bytes);
    bytes = align_up(bytes, ALIGNMENT);
    arena->left -= bytes;
    arena->next += bytes;
    return arena->next - bytes;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, 1, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, 1, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, 1, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(Arena *arena)
{
    while (arena->chunks) {
        struct ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    *arena = (Arena){.diag = arena->diag, .allocated = arena->allocated};
}

Arena arena_set_aside(Arena *arena)
{
    Arena held = *arena;
    *arena = (Arena){.diag = held.diag, .allocated = held.allocated};
    return held;
}

void arena_rejoin(Arena *arena, Arena held)
{
    struct ArenaChunk **end = &arena->chunks;
    while (*end)
        end = &(*end)->next;
    *end = held.chunks;
}

void arena_take_back(Arena *arena, Arena held)
{
    arena_release(arena);
    held.allocated = arena->allocated;
    *arena = held;
}
