/* Growing arrays in an arena. A zeroed one is empty. */
#ifndef BASE_VEC_H
#define BASE_VEC_H

#include "base/arena.h"

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        uint32_t count, capacity;                                                                  \
    }

/* Returns `items`, moved if need be, with room for one more. */
void *vec_make_room(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t size)
    __attribute__((returns_nonnull));

/* The item is evaluated first, so computing it may push to the same vector. */
#define VEC_PUSH(arena, vec, ...)                                                                  \
    do {                                                                                           \
        __typeof__(*(vec)->items) pushed_ = __VA_ARGS__;                                           \
        (vec)->items =                                                                             \
            vec_make_room(arena, (vec)->items, (vec)->count, &(vec)->capacity, sizeof pushed_);    \
        (vec)->items[(vec)->count++] = pushed_;                                                    \
    } while (0)

#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

/* Declares `it`, which points to each item in turn. The body must not push to `vec`. */
#define VEC_FOR(it, vec)                                                                           \
    for (__typeof__((vec)->items + 0)(it) = (vec)->items;                                          \
         (it) && (it) < (vec)->items + (vec)->count; (it)++)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
