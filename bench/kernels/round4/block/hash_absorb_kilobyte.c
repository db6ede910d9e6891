// Absorbs sixteen 64-byte stripes into eight hash lanes by keyed 32x32-bit products and swapped additions.
// check: lanes.len=8 data.len=128 key.len=23 sizes=128
#include <stddef.h>
#include <stdint.h>

typedef uint64_t u64;

static inline void absorb(u64 *lanes, const u64 *words, const u64 *key)
{
    for (size_t l = 0; l < 8; l++) {
        u64 const keyed = words[l] ^ key[l];
        lanes[l ^ 1] += words[l];
        lanes[l] += (keyed & 0xFFFFFFFFu) * (keyed >> 32);
    }
}

void hash_absorb_kilobyte(uint64_t *lanes, const uint64_t *data, const uint64_t *key)
{
    for (size_t s = 0; s < 16; s++)
        absorb(lanes, data + 8 * s, key + s);
}
