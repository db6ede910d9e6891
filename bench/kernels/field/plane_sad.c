// Video: absolute differences over a picture of any size.
// check: len=n*160 width=136 stride=160 sizes=4,64,1000
#include <stdint.h>
#include <stdlib.h>

uint32_t plane_sad(const uint8_t *a, const uint8_t *b, int width, int stride, int n)
{
    uint32_t sad = 0;
    for (int y = 0; y < n; y++)
        for (int x = 0; x < width; x++)
            sad += abs(a[y * stride + x] - b[y * stride + x]);
    return sad;
}
