// Compares two 32-byte tags in constant time: 0 if they are equal, -1 if not.
// check: len=32 got=0:255 want=0:255
#include <stdint.h>

int tags_differ32(const unsigned char *got, const unsigned char *want)
{
    uint_fast16_t stray = 0U;
    int at;

    for (at = 0; at < 32; at++) {
        stray |= got[at] ^ want[at];
    }
    return (int)(((stray - 1) >> 8) & 1) - 1;
}
