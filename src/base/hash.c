#include "base/hash.h"

/* Compiled in, so that the library needs nothing but libc. */
#define XXH_INLINE_ALL
#include <xxhash.h>

Hash hash_bytes(Bytes bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data ? bytes.data : "", bytes.size);
    return (Hash){hash.low64, hash.high64};
}

Hash hash_append(Hash first, Bytes then)
{
    Hash both[] = {first, hash_bytes(then)};
    return hash_bytes((Bytes){(const char *)both, sizeof both});
}
