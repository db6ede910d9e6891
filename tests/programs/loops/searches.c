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

/* For each offset, where `text` has differed from `word` once too often. */
void give_up_at(const char *text, const char *word, int n, int allowed, int *restrict places);
__attribute__((noinline)) void give_up_at(const char *text, const char *word, int n, int allowed,
                                          int *restrict places)
{
    for (int offset = 0; offset < n; offset++) {
        int k, errors = 0;
        for (k = 0; k < n - offset; k++)
            if (word[k] != text[offset + k] && ++errors > allowed)
                break;
        places[offset] = k;
    }
}

static int check_mismatches(void)
{
    enum { LENGTH = 200, APART = 7 };
    static char text[LENGTH], word[LENGTH];
    int places[LENGTH];
    for (int i = 0; i < LENGTH; i += APART)
        text[i] = 1;
    for (int allowed = 0; allowed <= LENGTH / APART + 1; allowed++) {
        give_up_at(text, word, LENGTH, allowed, places);
        for (int offset = 0; offset < LENGTH; offset++) {
            int last = ((offset + APART - 1) / APART + allowed) * APART;
            EXPECT(places[offset] == (last < LENGTH ? last : LENGTH) - offset);
        }
    }
    return 0;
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
    return check_mismatches();
}
