/* A short memcmp sees a difference in each of its bytes, and in no other. */
#include "../c/expect.h"

#include <string.h>

enum { ROWS = 70, PITCH = 40 };

static unsigned char rows[ROWS][PITCH], key[PITCH];

#define TRY(size)                                                                                  \
    do {                                                                                           \
        int equal = 0, unequal = 0, above = 0;                                                     \
        for (int i = 0; i < n; i++) {                                                              \
            equal += !memcmp(rows[i], key, size);                                                  \
            unequal += memcmp(key, rows[i], size) != 0;                                            \
        }                                                                                          \
        for (int i = 0; i < n; i++) {                                                              \
            int order = memcmp(rows[i], key, size);                                                \
            above += order != 0 && order > 0;                                                      \
        }                                                                                          \
        EXPECT(unequal == size && equal == n - size && above == (size + 1) / 2);                   \
    } while (0)

int check(void)
{
    volatile int count = ROWS;
    int n = count;
    memset(key, 100, sizeof key);
    memset(rows, 100, sizeof rows);
    for (int i = 0; i < PITCH; i++)
        rows[i][i] = i % 2 ? 1 : 200;
    TRY(0);
    TRY(1);
    TRY(2);
    TRY(3);
    TRY(4);
    TRY(7);
    TRY(8);
    TRY(13);
    TRY(16);
    TRY(32);
    TRY(33);
    return 0;
}
