/* A run of bytes that something else owns. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} Bytes;

static inline Bytes bytes_of(const char *string)
{
    return (Bytes){string, strlen(string)};
}

static inline bool bytes_equal(Bytes a, Bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

#endif
