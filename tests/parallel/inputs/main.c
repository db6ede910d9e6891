#include "test.h"

#include <stdio.h>

int32_t ints[MOST];
float reals[MOST];

void show(const char *what, int line, long long value)
{
    printf("%d: %s = %lld\n", line, what, value);
}

void show_real(const char *what, int line, double value)
{
    printf("%d: %s = %a\n", line, what, value);
}

int main(void)
{
    static const long sizes[] = {0, 1, 2, 5, 67, 1000, MOST};
    uint32_t state = 1;
    for (long i = 0; i < MOST; i++) {
        state = state * 1664525 + 1013904223;
        ints[i] = (int32_t)(state >> 8) % 2001 - 1000;
        reals[i] = (float)ints[i] / (float)(1 + (state >> 20));
    }
    for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        printf("n = %ld\n", sizes[i]);
        run(sizes[i]);
    }
}
