/* A run of bytes that something else owns. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} Bytes;

static inline Bytes bytes_of(const char *string)
{
    return (Bytes){string, strlen(string)};
}

#endif
