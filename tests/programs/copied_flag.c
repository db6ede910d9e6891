// OPTIONS: --fp=exact
// OPTIONS: --fp=exact --width=128
// A flag that only follows another running value is no scan of itself.
enum { N = 70 };

static int x[N], y[N];

__attribute__((noinline)) static int was_above(int n)
{
    int sum = 0, above = 0;
    for (int i = 0; i < n; i++) {
        y[i] = above;
        sum += x[i];
        above = sum > 0;
    }
    return above;
}

int check(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i % 2 ? -1 : 1;
    if (was_above(N - 1) != 1)
        return 1;
    for (int i = 0; i < N - 1; i++)
        if (y[i] != i % 2)
            return 2;
    return 0;
}
