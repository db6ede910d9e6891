// Video: the rounded mean of the samples above and to the left.
// check: len=32
#include <stdint.h>

int dc_predict32(const uint8_t *above, const uint8_t *left)
{
    int sum = 32;
    for (int i = 0; i < 32; i++)
        sum += above[i] + left[i];
    return sum >> 6;
}
