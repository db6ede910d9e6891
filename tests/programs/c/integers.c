#include "expect.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static int literals(void)
{
    EXPECT(HAS_TYPE(2147483647, int) && HAS_TYPE(2147483648, long));
    EXPECT(HAS_TYPE(0x80000000, unsigned) && HAS_TYPE(0x100000000, long));
    EXPECT(HAS_TYPE(0xffffffffffffffff, unsigned long) && HAS_TYPE(1u, unsigned));
    EXPECT(HAS_TYPE(1lu, unsigned long) && HAS_TYPE(1LL, long long));
    EXPECT(HAS_TYPE(1uLL, unsigned long long) && HAS_TYPE(4294967296u, unsigned long));
    EXPECT(017 == 15 && 0b101 == 5 && 0xEe == 238 && 0 == 00);
    EXPECT(HAS_TYPE('a', int) && '\n' == 10 && '\x41' == 'A' && '\101' == 'A' && '\'' == 39);
    EXPECT('\377' == (CHAR_MIN < 0 ? -1 : 255) && 'ab' == 0x6162);
    EXPECT(L'é' == 0xe9 && u'\u20ac' == 0x20ac && U'\U0001f600' == 0x1f600);
    return 0;
}

static int promotions(void)
{
    uint8_t byte = OPAQUE(200);
    int8_t small = OPAQUE(-100);
    uint16_t half = OPAQUE(65535);
    EXPECT(HAS_TYPE(byte + byte, int) && byte + byte == 400 && ~byte == -201 && -half == -65535);
    EXPECT(HAS_TYPE(1u + 1L, long) && HAS_TYPE(1ul + 1LL, unsigned long long));
    EXPECT(HAS_TYPE(byte << 1L, int) && HAS_TYPE(+small, int) && HAS_TYPE(1L < 2L, int));
    EXPECT(!(small < 1u) && small < 1L && OPAQUE(-1) == UINT_MAX && OPAQUE(-1L) != UINT_MAX);
    EXPECT((OPAQUE(1) ? small : 1u) == 4294967196u);
    EXPECT((uint64_t)small == UINT64_MAX - 99 && (int8_t)byte == -56 && (long)half == 65535);
    return 0;
}

static int operators(void)
{
    EXPECT(OPAQUE(-7) / 2 == -3 && OPAQUE(-7) % 2 == -1 && OPAQUE(-7) / 2u == 2147483644);
    EXPECT(-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && 0x80000000 >> 31 == 1);
    EXPECT(OPAQUE(-8) >> 1L == -4 && OPAQUE(1L) << OPAQUE((char)40) == 0x10000000000);
    EXPECT(1 + 2 * 3 << 1 == 14 && (1 | 6 ^ 3 & 5) == 7 && 10 - 4 - 3 == 3 && (3 > 2 > 1) == 0);
    EXPECT(!OPAQUE(5) == 0 && !!OPAQUE(5) == 1 && (OPAQUE(2) && OPAQUE(4)) == 1);
    EXPECT((OPAQUE(0) || !OPAQUE(0)) == 1 && !(OPAQUE(1) && OPAQUE(0)) == 1);
    EXPECT((0 && 1 / 0) == 0 && (1 ? 2 : 1 / 0) == 2);
    return 0;
}

static int total;

static int bump_total(void)
{
    total += 10;
    return 1;
}

static int updates(void)
{
    int8_t small = OPAQUE(127);
    EXPECT(++small == -128 && small-- == -128 && small == 127);
    uint8_t byte = OPAQUE(250);
    EXPECT((byte += 10) == 4 && (byte /= -2) == 254 && (byte >>= 1) == 127 && (byte *= 1.5) == 190);
    int wide = OPAQUE(INT_MAX);
    EXPECT((wide += 1L) == INT_MIN);
    int items[3] = {1, 2, 3}, at = 0;
    items[at++] += 5;
    items[at++]++;
    EXPECT(at == 2 && items[0] == 6 && items[1] == 3);
    total += bump_total();
    EXPECT(total == 11);
    int first, second;
    first = byte = second = 300;
    EXPECT(first == 44 && second == 300);
    return 0;
}

static int booleans(void)
{
    bool flag = OPAQUE(256);
    EXPECT(flag == 1 && (bool)OPAQUE(0.5) && (bool)&flag && !(bool)OPAQUE(-0.0) && sizeof flag == 1);
    EXPECT(flag++ == 1 && flag == 1 && --flag == 0 && --flag == 1 && (flag += 2) == 1);
    return 0;
}

static int wide_integers(void)
{
    unsigned __int128 product = (unsigned __int128)OPAQUE(UINT64_MAX) * UINT64_MAX;
    EXPECT((uint64_t)(product >> 64) == UINT64_MAX - 1 && (uint64_t)product == 1);
    __int128_t negative = OPAQUE(-5);
    EXPECT(negative / 2 == -2 && negative < 1ul && negative >> 100 == -1 && (double)negative == -5);
    EXPECT(sizeof negative == 16 && _Alignof(__uint128_t) == 16);
    return 0;
}

enum plain { RED, GREEN = 5, BLUE, NEXT = BLUE * 2, };
enum below { LOW = -1 };
enum large { HUGE = 0x100000000, LARGER };

static int enums(void)
{
    EXPECT(RED == 0 && BLUE == 6 && NEXT == 12 && HAS_TYPE(RED, int) && LARGER == 0x100000001);
    EXPECT((enum plain)-1 > 0 && (enum below)-1 < 0 && sizeof(enum large) == 8);
    enum { RED = GREEN + 1 } local = RED;
    EXPECT(local == 6);
    return 0;
}

int check(void)
{
    RUN(literals);
    RUN(promotions);
    RUN(operators);
    RUN(updates);
    RUN(booleans);
    RUN(wide_integers);
    RUN(enums);
    return 0;
}
