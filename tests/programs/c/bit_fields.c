/* What tests/cfront/layout_test.c does not reach: promotions, updates and local initialisers. */
#include "expect.h"

typedef struct {
    unsigned low : 3;
    int : 2;
    int sign : 5;
    _Bool flag : 1;
    char between;
    unsigned whole : 32;
    unsigned long wide : 40;
} Mixed;

static int promote(void)
{
    Mixed m = {OPAQUE(9), OPAQUE(-3), OPAQUE(4), 'x', .wide = 1UL << 39};
    EXPECT(m.low == 1 && m.sign == -3 && m.flag == 1 && m.between == 'x' && m.whole == 0);
    EXPECT(HAS_TYPE(+m.low, int) && HAS_TYPE(+m.whole, unsigned));
    EXPECT(m.low - 2 < 0 && m.whole - 1 > 0);
    EXPECT(m.wide * 2 == 0 && m.wide * 2L == 1UL << 40 && -m.wide == 1UL << 39);
    return 0;
}

static int update(void)
{
    Mixed m = {7, 15};
    EXPECT(m.low++ == 7 && m.low == 0 && --m.low == 7);
    EXPECT((m.sign += OPAQUE(1)) == -16 && (m.low = m.sign = 13) == 5);
    m.flag--;
    EXPECT(m.flag && m.low == 5 && m.sign == 13 && m.between == 0);
    return 0;
}

__attribute__((noipa)) static int total(const Mixed *m, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += m[i].sign * m[i].low;
    return sum;
}

typedef short Spaced __attribute__((aligned(8)));
typedef int Loose __attribute__((aligned(2)));
_Static_assert(sizeof(struct { char c; Spaced whole : 8; }) == 8, "placed as a byte");
_Static_assert(sizeof(struct { char c; Spaced part : 7; }) == 16, "placed as its type");
_Static_assert(_Alignof(struct { Loose whole : 32; }) == 4, "aligned as an int");
_Static_assert(_Alignof(struct { Loose part : 31; }) == 2, "aligned as its type");

#pragma pack(push, 1)
struct Gap {
    char before, : 0 __attribute__((aligned(8))), after;
};
#pragma pack(pop)
_Static_assert(__builtin_offsetof(struct Gap, after) == 8, "packing leaves a zero width alone");

int check(void)
{
    RUN(promote);
    RUN(update);
    Mixed many[100];
    for (int i = 0; i < 100; i++)
        many[i] = (Mixed){.low = 10, .sign = i % 4 - 2};
    EXPECT(total(many, 100) == -100);
    return 0;
}
