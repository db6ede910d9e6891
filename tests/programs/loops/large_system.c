// OPTIONS: --fp=exact
// Unrolled by its ring, the loop has more sums that feed each other than a scan can have.
#include <stdint.h>

enum { N = 50 };

#define RUNNING(name, qualifier)                                                                   \
    __attribute__((noinline)) static uint64_t name(long n, qualifier uint8_t *restrict a,          \
                                                   uint64_t *ring)                                 \
    {                                                                                              \
        uint64_t s = 0;                                                                            \
        for (long i = 0; i < n; i++) {                                                             \
            uint8_t before = a[i - 1];                                                             \
            s += before - ring[i & 7];                                                             \
            ring[i & 7] = before;                                                                  \
            a[i] = s;                                                                              \
        }                                                                                          \
        return s;                                                                                  \
    }

RUNNING(running, )
RUNNING(as_written, volatile)

uint8_t a[2][N + 1] = {{3}, {3}};
uint64_t rings[2][8];

int check(void)
{
    volatile long n = N;
    return running(n, a[0] + 1, rings[0]) != as_written(n, a[1] + 1, rings[1]) || a[0][N] != a[1][N];
}
