// Encoded size of 16 bytes at a given bit width, with one more byte for each that does not fit.
// check: len=16 group=0:24 width=4
#include <stddef.h>

static const size_t kGroup = 16;

size_t escape_bytes16(const unsigned char *group, int width) {
    if (width == 8)
        return kGroup;
    size_t size = kGroup * width / 8;
    unsigned char escape = (1 << width) - 1;
    for (size_t k = 0; k < kGroup; ++k)
        size += group[k] >= escape;
    return size;
}
