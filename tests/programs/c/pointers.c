#include "expect.h"

#include <stddef.h>
#include <stdint.h>

static int arithmetic(void)
{
    int items[5] = {10, 20, 30, 40, 50}, *p = items;
    EXPECT(*(p + OPAQUE(2)) == 30 && 3 [items] == 40 && *(1 + p) == 20 && (p + 4)[OPAQUE(-1)] == 40);
    EXPECT(*p++ == 10 && *++p == 30 && *(p -= OPAQUE(1u)) == 20 && p - items == 1 && items - p == -1);
    EXPECT(p > items && p != NULL && 0 != p && !(p == (void *)items) && HAS_TYPE(p - p, ptrdiff_t));
    EXPECT((char *)(&items + 1) - (char *)items == 20 && (void *)p + 4 == p + 1);
    EXPECT((int *)((uintptr_t)p + 4) == p + 1 && &*p == p && sizeof items == 20);
    char triples[4][3], (*last)[3] = triples + OPAQUE(3);
    EXPECT(triples - last == -3 && sizeof *last == 3 && sizeof(0, triples) == 8);
    return 0;
}

static int twice(int x)
{
    return 2 * x;
}

static int negated(int x)
{
    return -x;
}

static int (*pick(int which))(int)
{
    static int (*const table[])(int) = {twice, &negated};
    return table[which];
}

static int apply(int function(int), int x)
{
    return (**function)(x);
}

static int functions(void)
{
    typedef int Unary(int);
    Unary *chosen = pick(OPAQUE(1));
    EXPECT(chosen(3) == -3 && pick(0)(4) == 8 && apply(twice, 5) == 10 && chosen == negated);
    return 0;
}

static int corner(int rows, int cols, int m[rows][cols]);
static int corner(int, int, int[*][*]);

static int corner(int rows, int cols, int m[rows][cols])
{
    int last = cols - 1;
    cols = 0;
    return m[rows - 1][last] + (int)sizeof m[0] * 100 + (int)(&m[1] - m) * 10000;
}

static int sum_of_four(const int items[restrict static 4])
{
    return items[0] + items[1] + items[2] + items[3];
}

static int variable_rows(void)
{
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, width = OPAQUE(2);
    EXPECT(corner(2, OPAQUE(3), grid) == 11206 && sum_of_four((int[]){1, 2, 3, 4}) == 10);
    int flat[12] = {[5] = 5, [10] = 10};
    int(*pairs)[width] = (int(*)[width])flat;
    typedef int Plane[width][3];
    struct view {
        int (*rows)[width];
    };
    EXPECT((int(*)[width]){pairs}[2][1] == 5);
    width = 7;
    EXPECT((struct view){pairs}.rows[5][0] == 10);
    EXPECT(pairs[2][1] == 5 && ((Plane *)flat)[1][1][1] == 10 && sizeof(int[width][2]) == 56);
    return 0;
}

static int strings(void)
{
    const char *text = "a\tb" "\x41\0z";
    EXPECT(text[1] == 9 && text[3] == 'A' && text[5] == 'z' && sizeof "abc" == 4 && "xy"[2] == 0);
    EXPECT(sizeof "é\u20ac" == 6 && (unsigned char)"\u20ac"[0] == 0xe2 && sizeof L"a" "é" == 12);
    EXPECT(u"\U0001f600"[0] == 0xd83d && u"\U0001f600"[1] == 0xde00 && __func__[0] == 's');
    return 0;
}

int check(void)
{
    RUN(arithmetic);
    RUN(functions);
    RUN(variable_rows);
    RUN(strings);
    return 0;
}
