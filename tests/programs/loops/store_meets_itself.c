// OPTIONS: --fp=exact
// OPTIONS: --fp=exact --target=x86-64-v3
// REQUIRES: x86_64
// Rows that overlap are stored in order, also by the scalar copy that takes the short ones.
#include <stdint.h>

enum { ROWS = 21, WIDEST = 9, SIZE = ROWS + WIDEST };

#define KERNEL(name, T)                                                                            \
    __attribute__((noinline)) void name(uint64_t rows, uint64_t width, T *out)                     \
    {                                                                                              \
        for (uint64_t i = 0; i < rows; i++)                                                        \
            for (uint64_t j = 0; j < width; j++)                                                   \
                if (j < i)                                                                         \
                    out[i + j] = j;                                                                \
    }

KERNEL(in_longs, uint64_t)
KERNEL(in_ints, uint32_t)

int check(void)
{
    for (volatile uint64_t rows = 0; rows <= ROWS; rows++)
        for (volatile uint64_t width = 1; width <= WIDEST; width++) {
            uint64_t longs[SIZE] = {0};
            uint32_t ints[SIZE] = {0};
            in_longs(rows, width, longs);
            in_ints(rows, width, ints);
            for (uint64_t at = 0; at < SIZE; at++) {
                uint64_t j = at < rows ? 0 : at - rows + 1;
                uint64_t last = j < width && j + 1 < rows ? j : 0;
                if (longs[at] != last || ints[at] != last)
                    return 1;
            }
        }
    return 0;
}
