#include "expect.h"

#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int bits(void)
{
    EXPECT(__builtin_popcount(OPAQUE(-1L)) == 32 && __builtin_popcountll(OPAQUE(-1)) == 64);
    EXPECT(__builtin_clz(OPAQUE(1)) == 31 && __builtin_clzl(OPAQUE(1)) == 63);
    EXPECT(__builtin_ctzll(OPAQUE(1L << 40)) == 40 && __builtin_parity(OPAQUE(7)) == 1);
    EXPECT(__builtin_ffs(OPAQUE(0)) == 0 && __builtin_ffsl(OPAQUE(LONG_MIN)) == 64);
    EXPECT(__builtin_clrsb(OPAQUE(-1)) == 31 && __builtin_clrsbll(OPAQUE(2)) == 61);
    EXPECT(__builtin_bswap16(OPAQUE(0x1234)) == 0x3412 && __builtin_bswap64(OPAQUE(1)) == 1L << 56);
    EXPECT(abs(OPAQUE(-3)) == 3 && llabs(OPAQUE(-(1L << 40))) == 1L << 40);
    static_assert(__builtin_popcount(0xff) == 8 && __builtin_bswap32(1) == 1 << 24, "folded");
    return 0;
}

static int overflow(void)
{
    int8_t small;
    int whole;
    unsigned word;
    long wide;
    unsigned long size;
    EXPECT(__builtin_add_overflow(OPAQUE(100), 28, &small) && small == -128);
    EXPECT(!__builtin_sub_overflow(OPAQUE(1u), 2u, &whole) && whole == -1);
    EXPECT(__builtin_sub_overflow(OPAQUE(1), 2, &word) && word == UINT_MAX);
    EXPECT(__builtin_mul_overflow(OPAQUE(UINT_MAX), UINT_MAX, &whole) && whole == 1);
    EXPECT(__builtin_mul_overflow(OPAQUE(ULONG_MAX), ULONG_MAX, &wide) && wide == 1);
    EXPECT(!__builtin_mul_overflow(OPAQUE(-1), LONG_MIN, &size) && size == 1ul << 63);
    EXPECT(__builtin_sadd_overflow(OPAQUE(INT_MAX), 1, &whole) && whole == INT_MIN);
    EXPECT(!__builtin_uaddl_overflow(OPAQUE(LONG_MAX), 1, &size) && size == 1ul << 63);
    return 0;
}

static int memory(void)
{
    float one = OPAQUE(1.0f);
    uint32_t pattern;
    EXPECT(memcpy(&pattern, &one, sizeof one) == &pattern && pattern == 0x3f800000);
    char text[8] = "abcdef", *at = text;
    EXPECT(memmove(++at, text, OPAQUE(3)) == text + 1 && at == text + 1);
    EXPECT(__builtin_memset(text + 5, 0x100 + 'z', 2) == text + 5);
    EXPECT(memcmp(text, "aabcezz", 8) == 0 && __builtin_strlen(text) == 7);
    return 0;
}

static int hints(void)
{
    int items[2] = {4, 5}, calls = 0;
    EXPECT(__builtin_expect(OPAQUE(7), 0) == 7 && __builtin_constant_p(3 + 4));
    __builtin_prefetch(items + calls++, 0, 3);
    EXPECT(calls == 1 && ((int *)__builtin_assume_aligned(items, 4))[1] == 5);
    EXPECT(__builtin_choose_expr(__builtin_types_compatible_p(const int, int), 1, 2.0) == 1);
    assert(OPAQUE(calls) == 1);
    if (OPAQUE(calls) > 1)
        __builtin_unreachable();
    return 0;
}

/* A function of the unit's own is called, whatever the library has under its name. */
static double floor(double x)
{
    return x + 100;
}

int check(void)
{
    RUN(bits);
    RUN(overflow);
    RUN(memory);
    RUN(hints);
    EXPECT(floor(1.5) == 101.5);
    return 0;
}
