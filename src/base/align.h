/* Rounding sizes and offsets. */
#ifndef BASE_ALIGN_H
#define BASE_ALIGN_H

#include <stdint.h>

/* The least multiple of `unit` from `size` on. `unit` need not be a power of two. */
static inline uint64_t align_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

#endif
