// Video: the last coefficient that is not zero.
// check: len=64 coefficient=-1:1
#include <stdint.h>

int last_coefficient64(const int16_t *coefficient)
{
    int last = -1;
    for (int i = 0; i < 64; i++)
        if (coefficient[i])
            last = i;
    return last;
}
