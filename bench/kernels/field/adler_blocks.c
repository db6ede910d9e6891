// Checksums: reduced modulo 65521 once for each block.
// check:
#include <stddef.h>
#include <stdint.h>

uint32_t adler_blocks(const uint8_t *data, size_t n)
{
    uint32_t a = 1, b = 0;
    while (n > 0) {
        size_t k = n < 5552 ? n : 5552;
        n -= k;
        do {
            a += *data++;
            b += a;
        } while (--k);
        a %= 65521;
        b %= 65521;
    }
    return b << 16 | a;
}
