#include "threshold.h"

long count_bright(const unsigned char *pixels, long n)
{
    long count = 0;
    for (long i = 0; i < n; i++)
        count += pixels[i] >= THRESHOLD;
    return count;
}
