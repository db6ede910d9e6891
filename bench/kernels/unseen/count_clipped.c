// Video: samples outside the legal range.
// check: luma=0:1023
#include <stddef.h>
#include <stdint.h>

size_t count_clipped(const uint16_t *luma, size_t n)
{
    size_t clipped = 0;
    for (size_t i = 0; i < n; i++)
        if (luma[i] < 64 || luma[i] > 940)
            ++clipped;
    return clipped;
}
