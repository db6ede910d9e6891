// A function of many loops is compiled in parts. Values, pointers and jumps cross between them.
// OPTIONS: --fp=exact
// OPTIONS: --scalar
#include "expect.h"

#define TIMES4(m, n) m(4 * (n)) m(4 * (n) + 1) m(4 * (n) + 2) m(4 * (n) + 3)
#define TIMES16(m, n) TIMES4(m, 4 * (n)) TIMES4(m, 4 * (n) + 1) TIMES4(m, 4 * (n) + 2) TIMES4(m, 4 * (n) + 3)
#define TIMES80(m) TIMES16(m, 0) TIMES16(m, 1) TIMES16(m, 2) TIMES16(m, 3) TIMES16(m, 4)
/* The same steps, as one loop. */
#define LOOP80(m) for (int k = 0; k < 80; k++) m(k)

/* `p` points into what `out` does, so a part must not take `out` to be alone. */
#define STEP(k)                                                                                    \
    {                                                                                              \
        for (int i = 0; i < n; i++)                                                                \
            out[i + 1] += p[i] + local[i] + (k);                                                   \
        total += out[n] & 7;                                                                       \
        odd ^= out[n] > 0 && total > 3;                                                            \
        if ((k) == quit)                                                                           \
            return total + odd;                                                                    \
        if ((k) == quit - 100)                                                                     \
            goto again;                                                                            \
        if ((k) == quit - 200)                                                                     \
            goto done;                                                                             \
        local[out[0] & 31] += (k);                                                                 \
    }

#define DEFINE(name, steps)                                                                        \
    long double name(unsigned *restrict out, const unsigned *other, int n, int quit);              \
    __attribute__((noinline)) long double name(unsigned *restrict out, const unsigned *other,      \
                                               int n, int quit)                                    \
    {                                                                                              \
        unsigned local[40] = {1, 2, 3};                                                            \
        long double total = 0;                                                                     \
        _Bool odd = 0;                                                                             \
        const unsigned *p = other;                                                                 \
        for (int round = 0; round < n / 12; round++) {                                             \
            steps(STEP) again : p = round & 1 ? other : out;                                       \
        }                                                                                          \
    done:                                                                                          \
        return -total - odd - local[out[0] & 31];                                                  \
    }

DEFINE(in_parts, TIMES80)
DEFINE(whole, LOOP80)

int check(void)
{
    static const int quits[] = {-1, 0, 37, 79, 103, 150, 179, 240};
    for (unsigned q = 0; q < sizeof quits / sizeof *quits; q++) {
        unsigned got[41], want[41], other[40];
        for (unsigned i = 0; i < 41; i++)
            got[i] = want[i] = other[i % 40] = i * 2654435761U;
        EXPECT(in_parts(got, other, 39, quits[q]) == whole(want, other, 39, quits[q]));
        for (unsigned i = 0; i < 41; i++)
            EXPECT(got[i] == want[i]);
    }
    return 0;
}
