#include "expect.h"

#include <alloca.h>
#include <stdint.h>

__attribute__((noipa)) static void fill(int *x, long n)
{
    for (long i = 0; i < n; i++)
        x[i] = (int)i;
}

static inline long sum_grid(int rows, int columns)
{
    int grid[rows][columns++];
    long sum = sizeof grid;
    fill(grid[0], rows * (columns - 1));
    for (int r = 0; r < rows; r++)
        sum += grid[r][1];
    return sum;
}

static inline int last_of(int n)
{
    int *x = alloca(n * sizeof *x);
    fill(x, n);
    return x[n - 1];
}

static int depth(int n)
{
    int mine[n + 1];
    fill(mine, n + 1);
    return n ? depth(n - 1) + mine[n] : 0;
}

/* Each of these loops would need gigabytes if the room were not used again. */
static int repeat(void)
{
    for (int i = 0; i < 200000; i++) {
        _Alignas(64) int x[OPAQUE(i % 9000 + 1)];
        fill(x, 1);
        EXPECT((uintptr_t)x % 64 == 0 && sizeof x == 4 * (i % 9000 + 1));
    }
    for (int i = 0; i < 5000; i++)
        EXPECT(last_of(2000) == 1999);
    return 0;
}

int check(void)
{
    RUN(repeat);
    EXPECT(sum_grid(OPAQUE(3), 5) == 60 + 1 + 6 + 11 && depth(OPAQUE(9)) == 45);
    int n = OPAQUE(50), shared[n], next = 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        int own[i + 1];
        fill(own, i + 1);
        shared[i] = own[i];
    }
    EXPECT(shared[49] == 49);
    int ranges[3][4] = {[0 ... 2][1 ... 2] = next++, [1 ... 1] = {7}, [2][2 ... 3] = 9};
    EXPECT(next == 2 && ranges[0][2] == 1 && ranges[1][1] == 0 && ranges[2][1] == 1 && ranges[2][2] == 9);
    return 0;
}
