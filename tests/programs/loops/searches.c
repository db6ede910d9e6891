/* Searches within a loop, of every length around that which is done in scalar code. */
// OPTIONS: --fp=exact
#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    return __LINE__

long squares_of_runs(const short *x, int n);
__attribute__((noinline)) long squares_of_runs(const short *x, int n)
{
    long total = 0;
    for (int i = 0, j; i < n; i = j) {
        for (j = i + 1; j < n && x[j] == x[i];)
            j++;
        total += (long)(j - i) * (j - i);
    }
    return total;
}

int check(void)
{
    static short x[150 * 151 / 2];
    long expected = 0;
    for (int length = 1, n = 0; length <= 150; length++) {
        for (int i = 0; i < length; i++)
            x[n++] = (short)length;
        expected += length * length;
        EXPECT(squares_of_runs(x, n) == expected);
    }
    return 0;
}
