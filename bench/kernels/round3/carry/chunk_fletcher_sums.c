// The Fletcher-32 checksum of a chunk read as big-endian 16-bit words.
// check: chunk.type=uint8_t least=1 sizes=4096,65536,1048576
#include <stddef.h>
#include <stdint.h>

#define FOLD(s) (((s) & 0xffff) + ((s) >> 16))

uint32_t chunk_fletcher_sums(const void *chunk, size_t n)
{
    const uint8_t *at    = (const uint8_t *)chunk;
    size_t         words = n / 2;
    uint32_t       plain = 0, nested = 0;

    while (words) {
        size_t batch = words > 360 ? 360 : words;
        words -= batch;
        do {
            plain += (uint32_t)((uint16_t)at[0] << 8) | (uint16_t)at[1];
            at += 2;
            nested += plain;
        } while (--batch);
        plain  = FOLD(plain);
        nested = FOLD(nested);
    }

    if (n % 2) {
        plain += (uint32_t)((uint16_t)*at << 8);
        nested += plain;
        plain  = FOLD(plain);
        nested = FOLD(nested);
    }

    return (FOLD(nested) << 16) | FOLD(plain);
}
