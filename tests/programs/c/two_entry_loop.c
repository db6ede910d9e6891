/* A loop with two ways in, whose store changes what the next turn loads. GCC 12 misses that. */
#include "expect.h"

__attribute__((noipa)) static int drain(int turns, int resumes, int limit)
{
    char slots[2] = {3, 4};
    int level = 9, seen = -1;
    if (resumes)
        goto resume;
    level = 1;
    while (limit < 8) {
    resume:
        seen = slots[1];
        if (!turns)
            break;
        slots[level < 4] = 6;
        turns = 0;
    }
    return seen;
}

int check(void)
{
    EXPECT(drain(1, 0, 0) == 6 && drain(0, 0, 0) == 4);
    EXPECT(drain(1, 1, 0) == 4 && drain(1, 0, 8) == -1);
    return 0;
}
