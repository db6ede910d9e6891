// Bytes that a UTF-16 string takes in UTF-8; each half of a surrogate pair counts two.
// check: text=32:12543
#include <stddef.h>
#include <stdint.h>

size_t utf8_size_of_utf16(const uint16_t *text, size_t n)
{
    size_t bytes = 0;
    for (size_t t = 0; t < n; t++) {
        uint16_t unit = text[t];
        bytes++;
        bytes += (size_t)(unit > 0x7F);
        bytes += (size_t)((unit > 0x7FF && unit <= 0xD7FF) || unit >= 0xE000);
    }
    return bytes;
}
