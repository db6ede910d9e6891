/* Hashes wide enough to stand for what was hashed. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/bytes.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t low, high;
} Hash;

Hash hash_bytes(Bytes bytes);
/* The hash of both, in that order. */
Hash hash_append(Hash first, Bytes then);

static inline bool hash_equal(Hash a, Hash b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
