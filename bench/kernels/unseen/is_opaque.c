// Video: whether every RGBA pixel has full alpha.
// check: pixel.len=4*n pixel=255:255
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool is_opaque(const uint8_t *pixel, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (pixel[4 * i + 3] != 255)
            return false;
    return true;
}
