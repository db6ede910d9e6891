// OPTIONS: --fp=exact
// OPTIONS: --fp=exact --width=512 --accumulators=4
// The last steps of a nest read no byte past a bitmap, which here ends with its page.
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LONGEST = 100, ROWS = 5 };

__attribute__((noinline)) static int last_marked(const uint16_t *restrict x,
                                                 const uint8_t *restrict marks,
                                                 uint64_t *restrict sums, long n, long rows)
{
    int last = -1;
    for (long i = 0; i < n; i++) {
        uint64_t s = 2;
        for (long j = 0; j < rows; j++)
            s += x[j * n + i];
        last = marks[i >> 3] >> (i & 7) & 1 ? i : last;
        sums[i] += s;
    }
    return last;
}

uint16_t x[LONGEST * ROWS];
uint64_t sums[LONGEST];

int check(void)
{
    long page = sysconf(_SC_PAGESIZE);
    uint8_t *marks = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    volatile long rows = ROWS;
    if (marks == MAP_FAILED || mprotect(marks + page, page, PROT_NONE))
        return 1;
    for (long i = 0; i < page; i++)
        marks[i] = 0xff;
    for (long n = 0; n <= LONGEST; n++)
        if (last_marked(x, marks + page - (n + 7) / 8, sums, n, rows) != n - 1)
            return 2;
    return sums[0] == 2 * LONGEST ? 0 : 3;
}
