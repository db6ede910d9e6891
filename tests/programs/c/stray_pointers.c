/* Addresses that leave their object on the way to an element inside it. */
#include "expect.h"

#define APART __attribute__((noipa))

int shared[2];
static int own[2];

APART static int in_local(long i)
{
    int a[2] = {0, 0};
    a[i + 1] = 7;
    return a[0];
}

APART static int in_static(long i)
{
    own[0] = 0;
    own[i + 1] = 7;
    return own[0];
}

APART static int through_parameter(int *p, long i)
{
    shared[0] = 0;
    p[i + 1] = 7;
    return shared[0];
}

APART static int through_choice(long i, int which)
{
    int a[2] = {0, 0}, b[2] = {0, 0};
    (which ? a : b)[i + 1] = 7;
    return a[0] + 2 * b[0];
}

APART static int by_choice_of_element(long i, int which)
{
    int a[2] = {0, 0}, b[2] = {0, 0};
    *(which ? &a[i + 1] : &b[i + 1]) = 7;
    return a[0] + 2 * b[0];
}

typedef struct {
    long cells[3];
} Row;

APART static long in_copy(Row row, long i)
{
    row.cells[0] = 0;
    row.cells[i + 2] = 7;
    return row.cells[0];
}

/* The private copy of a section is addressed from below its start. */
APART static void in_section(int *v, int from)
{
#pragma omp parallel for reduction(+ : v [from:1])
    for (int i = 0; i < 100; i++)
        v[1] += 1;
}

/* The first index is as great as an offset can be. */
APART static int from_afar(const unsigned char *p, unsigned long back, int from)
{
    int sum = 0;
    for (unsigned long i = 0; i < 8; i++)
        sum += i < from ? 0 : (p - back)[(i - 1) >> 1];
    return sum;
}

int check(void)
{
    EXPECT(from_afar((const unsigned char[]){1, 2, 3, 4}, 0, 1) == 16);
    EXPECT(in_local(-1) == 7 && in_local(0) == 0);
    EXPECT(in_static(-1) == 7 && in_static(0) == 0);
    EXPECT(through_parameter(shared, -1) == 7 && through_parameter(shared, 0) == 0);
    EXPECT(through_choice(-1, 1) == 7 && through_choice(-1, 0) == 14);
    EXPECT(by_choice_of_element(-1, 1) == 7 && by_choice_of_element(-1, 0) == 14);
    EXPECT(in_copy((Row){{1, 2, 3}}, -2) == 7);
    int v[2] = {0, 0};
    in_section(v, 1);
    EXPECT(v[0] == 0 && v[1] == 100);
    return 0;
}
