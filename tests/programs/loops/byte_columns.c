// OPTIONS: --fp=exact
// OPTIONS: --fp=exact --width=512
// Two steps of byte columns have more lanes than a signed byte can count.
enum { ROWS = 3, MOST_COLUMNS = 260 };

__attribute__((noinline)) void hash_columns(unsigned char *out, const unsigned char *in, int rows,
                                            int columns)
{
    for (int c = 0; c < columns; c++) {
        unsigned char hash = 1;
        for (int r = 0; r < rows; r++)
            hash = (hash + hash) ^ in[r * columns + c];
        out[c] = hash;
    }
}

int check(void)
{
    static unsigned char in[ROWS * MOST_COLUMNS], out[MOST_COLUMNS + 1];
    volatile int rows = ROWS;
    for (int i = 0; i < ROWS * MOST_COLUMNS; i++)
        in[i] = 5;
    for (int columns = 0; columns <= MOST_COLUMNS; columns++) {
        for (int c = 0; c <= MOST_COLUMNS; c++)
            out[c] = 0;
        hash_columns(out, in, rows, columns);
        /* 1, then 2 ^ 5 = 7, 14 ^ 5 = 11 and 22 ^ 5 = 19. */
        for (int c = 0; c <= MOST_COLUMNS; c++)
            if (out[c] != (c < columns ? 19 : 0))
                return 1;
    }
    return 0;
}
