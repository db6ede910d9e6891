/* Fields of an array of structs share windows of memory, in partial steps too, and gathered ones
 * share their addresses. */
// OPTIONS: --fp=reassoc
// OPTIONS: --fp=reassoc --width=128
// OPTIONS: --fp=exact
#include "../c/expect.h"

enum { MOST = 300 };

#define FIELDS(name, T, SIZE, A, B, C)                                                             \
    typedef struct {                                                                               \
        T f[SIZE];                                                                                 \
    } name;                                                                                        \
    __attribute__((noipa)) static T sum_##name(const name *p, int n)                               \
    {                                                                                              \
        T s = 0;                                                                                   \
        for (int i = 0; i < n; i++)                                                                \
            s += p[i].f[A] * p[i].f[B] - p[i].f[C];                                                \
        return s;                                                                                  \
    }                                                                                              \
    __attribute__((noipa)) static T gather_##name(const T *p, const int *at, int n)                \
    {                                                                                              \
        T s = 0;                                                                                   \
        for (int i = 0; i < n; i++)                                                                \
            s += p[at[i] * SIZE + A] * p[at[i] * SIZE + B] - p[at[i] * SIZE + C];                  \
        return s;                                                                                  \
    }                                                                                              \
    static int check_##name(void)                                                                  \
    {                                                                                              \
        static name p[MOST + 1];                                                                   \
        static int at[MOST];                                                                       \
        for (int i = 0; i <= MOST; i++)                                                            \
            for (int k = 0; k < SIZE; k++)                                                         \
                p[i].f[k] = (i * 7 + k * k * 3) % 23;                                              \
        volatile T wanted = 0;                                                                     \
        for (int n = 0; n < MOST; n++) {                                                           \
            at[n] = n + 1 - MOST;                                                                  \
            EXPECT(sum_##name(p + 1, n) == wanted);                                                \
            EXPECT(gather_##name(p[MOST].f, at, n) == wanted);                                     \
            wanted += p[n + 1].f[A] * p[n + 1].f[B] - p[n + 1].f[C];                               \
        }                                                                                          \
        return 0;                                                                                  \
    }

FIELDS(body, float, 6, 0, 1, 2)
FIELDS(spread, int, 7, 6, 0, 3)
FIELDS(point, double, 3, 2, 1, 0)

int check(void)
{
    RUN(check_body);
    RUN(check_spread);
    RUN(check_point);
    return 0;
}
