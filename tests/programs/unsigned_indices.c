// OPTIONS: --fp=exact
// OPTIONS: --width=128
// Neighbouring unsigned indices are loaded together only where they do not wrap between.
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noinline)) uint32_t

KERNEL pairs(const uint8_t *x, unsigned at, unsigned n)
{
    uint32_t s = 0;
    for (unsigned i = 0; i < n; i++)
        s += x[2 * i + at] * 3 + x[2 * i + at + 1];
    return s;
}

KERNEL downwards(const uint8_t *x, unsigned at, unsigned n)
{
    uint32_t s = 0;
    for (unsigned i = n; i-- > 0;)
        s += x[at + 2 * i + 1] + x[2 * i + at] * 3;
    return s;
}

KERNEL rows(const uint8_t *x, unsigned at, unsigned n)
{
    uint32_t s = 0;
    for (unsigned r = 0; r < n / 8; r++)
        for (unsigned c = 0; c < 16; c++)
            s += x[r * 16 + c + at] * (c % 2 ? 1 : 3);
    return s;
}

KERNEL block(const uint8_t *x, unsigned at, unsigned n)
{
    uint32_t s = 0;
    for (unsigned r = 0; r < 8; r++)
        for (unsigned c = 0; c < 16; c++)
            s += x[at + r * (n / 4) + c] * (c % 2 ? 1 : 3);
    return s;
}

int check(void)
{
    enum { N = 64, NEAR = 300 };
    const size_t span = ((size_t)1 << 32) + 4096;
    uint8_t *x = mmap(NULL, span, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (x == MAP_FAILED)
        return 1;
    for (unsigned i = -NEAR; i != NEAR; i++)
        x[i] = (uint8_t)(i * i % 251 + 1);
    int wrong = 0;
    for (unsigned at = -2 * N - 20; at != 20; at++) {
        uint32_t expected = 0;
        for (volatile unsigned i = 0; i < 2 * N; i++)
            expected += x[(unsigned)(at + i)] * (i % 2 ? 1 : 3);
        wrong |= pairs(x, at, N) != expected || downwards(x, at, N) != expected ||
                 rows(x, at, N) != expected || block(x, at, N) != expected;
    }
    munmap(x, span);
    return 2 * wrong;
}
