#include "expect.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    float x, y;
} Point;

typedef struct {
    char tag;
    long values[4];
} Large;

struct node {
    struct node *next;
    union {
        int whole;
        struct {
            short low, high;
        };
    };
};

static int layout(void)
{
    struct flexible {
        char count;
        double items[];
    };
    EXPECT(sizeof(Large) == 40 && offsetof(Large, values[2]) == 24 && _Alignof(Point) == 4);
    EXPECT(offsetof(struct node, high) == 10 && sizeof(struct flexible) == 8);
    EXPECT((size_t) & ((Large *)0)->values == 8 && sizeof(union { char c[5]; int i; }) == 8);
    return 0;
}

typedef int Spaced __attribute__((aligned(16)));
typedef long Loose __attribute__((aligned(1)));

static int layout_attributes(void)
{
    struct __attribute__((packed)) tight {
        char c;
        int i;
        Spaced s;
        short h __attribute__((aligned(2)));
    } tight = {1, 2, 3, 4};
    struct wide {
        char c;
        _Alignas(8) char d;
        int i __attribute__((packed));
        Loose l;
        Spaced s;
    } __attribute__((aligned(64))) wide = {0};
    static _Alignas(128) char buffer[3];
    EXPECT(sizeof tight == 12 && offsetof(struct tight, s) == 5 && OPAQUE(&tight)->s == 3);
    EXPECT(offsetof(struct wide, i) == 9 && offsetof(struct wide, l) == 13);
    EXPECT(offsetof(struct wide, s) == 32 && sizeof wide == 64 && __alignof__(buffer) == 128);
    EXPECT(OPAQUE((uintptr_t)&wide) % 64 == 0 && OPAQUE((uintptr_t)buffer) % 128 == 0);
    return 0;
}

__attribute__((noinline)) static Point swapped(Point p)
{
    return (Point){p.y, p.x};
}

__attribute__((noinline)) static Large bumped(Large large, int by)
{
    large.values[3] += by;
    return large;
}

static int by_value(void)
{
    Point p = {1, 2}, q, r;
    p = swapped(p);
    EXPECT(p.x == 2 && p.y == 1 && swapped(swapped(p)).x == 2);
    q = r = p;
    EXPECT(q.x == 2 && (OPAQUE(0) ? q : swapped(r)).x == 1 && (q = (Point){5, 6}, q).y == 6);
    q = (Point){q.y, q.x};
    EXPECT(q.x == 6 && q.y == 5);
    Large large = {'a', {1, 2, 3, 4}};
    Large (*through)(Large, int) = OPAQUE(&bumped);
    EXPECT(bumped(large, 10).values[3] == 14 && large.values[3] == 4);
    EXPECT(through(large, 1).values[3] == 5);
    return 0;
}

static int members(void)
{
    struct node last = {NULL, {0x00020001}}, first = {.next = &last, .high = 7};
    EXPECT(first.next->low == 1 && first.next->high == 2 && first.whole == 0x70000);
    EXPECT((union { float f; uint32_t u; }){OPAQUE(-2.0f)}.u == 0xc0000000);
    struct node {
        char only;
    };
    EXPECT(sizeof(struct node) == 1 && sizeof first == 16);
    return 0;
}

int check(void)
{
    RUN(layout);
    RUN(layout_attributes);
    RUN(by_value);
    RUN(members);
    return 0;
}
