/* Ranges of any size, on both sides of zero, among single cases. */
#include "expect.h"

#include <limits.h>

__attribute__((noipa)) static int band(long x)
{
    switch (x) {
    case 1L << 40 ... LONG_MAX:
        return 1;
    case -5 ... 5:
        return 2;
    case 6:
    case 100 ... 199:
        x = -x;
    case 200 ... 1000000:
        return x < 0 ? 3 : 4;
    default:
        return 0;
    case LONG_MIN ... - 1000:
        return 5;
    case 8 ... 8:
        return 6;
    }
}

static int expected_band(long x)
{
    return x >= 1L << 40                     ? 1
           : x >= -5 && x <= 5               ? 2
           : x == 6 || (x >= 100 && x < 200) ? 3
           : x >= 200 && x <= 1000000        ? 4
           : x <= -1000                      ? 5
                                             : 6 * (x == 8);
}

__attribute__((noipa)) static int in_all(unsigned x, int y)
{
    int found = 0;
    switch (x)
    case 0 ... UINT_MAX:
        found++;
    switch (y)
    case INT_MIN ... INT_MAX:
        found++;
    switch (y)
    case -1 ... 0:
        found++;
    return found;
}

int check(void)
{
    static const long edges[] = {LONG_MIN + 9, -1000,   -5,       0,           100,
                                 200,          1000000, 1L << 40, LONG_MAX - 9};
    for (unsigned i = 0; i < sizeof edges / sizeof *edges; i++)
        for (int step = -9; step <= 9; step++)
            EXPECT(band(edges[i] + step) == expected_band(edges[i] + step));
    EXPECT(in_all(0, INT_MIN) == 2 && in_all(UINT_MAX, 1) == 2);
    EXPECT(in_all(5, -1) == 3 && in_all(5, 0) == 3);
    return 0;
}
