// Video: squared error of a block, with a stride for each picture.
// check: a.len=7*64+16 b.len=7*48+16 a_stride=64 b_stride=48
#include <stdint.h>

int sse16x8(const uint8_t *a, int a_stride, const uint8_t *b, int b_stride)
{
    int sum = 0;
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 16; x++) {
            int d = a[x] - b[x];
            sum += d * d;
        }
        a += a_stride;
        b += b_stride;
    }
    return sum;
}
