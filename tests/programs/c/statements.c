#include "expect.h"

static int loops(void)
{
    int sum = 0, i = 0;
    for (int i = 0, j = OPAQUE(10); i < j; i++, j--) {
        if (i == 1)
            continue;
        for (;;)
            break;
        sum += j;
    }
    EXPECT(sum == 31 && i == 0);
    do {
        if (++i < 3)
            continue;
        sum++;
    } while (i < 2);
    while (i--)
        sum += 100;
    EXPECT(sum == 231 && i == -1);
    return 0;
}

static int classify(long x)
{
    int result = 0;
    switch (x) {
        result = 1000;
    case -1:
        result += 1;
        __attribute__((fallthrough));
    default:
        result += 10;
        break;
    case 1L << 40:
    case 3 ... 5:
        switch ((unsigned char)x)
        case 4:
            return 4;
        result += 100;
    }
    return result;
}

static int count_in_threes(int n)
{
    int count = 0, rounds = (n + 2) / 3;
    switch (n % 3) {
    case 0:
        do {
            count++;
        case 2:
            count++;
        case 1:
            count++;
        } while (--rounds > 0);
    }
    return count;
}

static int switches(void)
{
    EXPECT(classify(OPAQUE(-1)) == 11 && classify(OPAQUE(0)) == 10 && classify(OPAQUE(4)) == 4);
    EXPECT(classify(OPAQUE(1L << 40)) == 100 && classify(OPAQUE(5)) == 100);
    EXPECT(count_in_threes(OPAQUE(7)) == 7 && count_in_threes(OPAQUE(9)) == 9);
    int odd = 0;
    for (int i = 0; i < OPAQUE(5); i++) {
        switch (i & 1) {
        case 0:
            continue;
        }
        odd++;
    }
    EXPECT(odd == 2);
    return 0;
}

static int jumps(void)
{
    int steps = 0;
    if (OPAQUE(1))
        goto inside;
    while (steps < 10) {
        steps += 3;
    inside:
        steps++;
    }
    if (0) {
    again:
        steps *= 2;
    }
    if (steps < 50)
        goto again;
    EXPECT(steps == 52);
    return 0;
}

#define LARGER(a, b)                                                                               \
    __extension__({                                                                                \
        __auto_type first = (a);                                                                   \
        __typeof__(b) second = (b);                                                                \
        first > second ? first : second;                                                           \
    })

static int order_of_evaluation(void)
{
    int calls = 0;
    EXPECT((OPAQUE(0) && ++calls) == 0 && (OPAQUE(1) || ++calls) == 1 && calls == 0);
    EXPECT((OPAQUE(0) ? ++calls : OPAQUE(1) ? 5 : ++calls) == 5 && sizeof(++calls) && calls == 0);
    EXPECT((++calls ?: 9) == 1 && (--calls ?: 9) == 9);
    OPAQUE(1) ? (void)++calls : (void)0;
    EXPECT(LARGER(calls++, 0.5) == 1 && calls == 2);
    for (;;)
        calls += ({
            if (calls > 4)
                break;
            2;
        });
    EXPECT(calls == 6);
    return 0;
}

typedef int Name;

static int factorial(int n)
{
    return n ? n * factorial(n - 1) : 1;
}

static int scopes(void)
{
    Name outer = 1;
    {
        long Name = 2, outer = Name * 2;
        EXPECT(outer == 4 && sizeof(Name) == 8);
        int factorial(int);
        EXPECT(factorial(OPAQUE(5)) == 120);
    }
    goto Name;
Name:
    EXPECT(outer == 1 && sizeof(Name) == 4);
    return 0;
}

int check(void)
{
    RUN(loops);
    RUN(switches);
    RUN(jumps);
    RUN(order_of_evaluation);
    RUN(scopes);
    return 0;
}
