// Video: a small block of 10-bit samples.
// check: len=3*40+4 stride=40 a=0:1023 b=0:1023
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

unsigned sad4x4_u16(const uint16_t *a, const uint16_t *b, ptrdiff_t stride)
{
    unsigned sad = 0;
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            sad += abs(a[y * stride + x] - b[y * stride + x]);
    return sad;
}
