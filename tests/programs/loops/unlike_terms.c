// OPTIONS: --fp=exact
// OPTIONS: --fp=reassoc
// Only one term has a factor, so the other's is a constant, beside one that varies.

float weighed(const float *x, const float *y, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++) {
        s = x[i] + s;
        s = y[i] * i + s;
    }
    return s;
}

int check(void)
{
    static float x[100], y[100];
    for (int i = 0; i < 100; i++)
        x[i] = 1, y[i] = 2;
    volatile int n = 100;
    return weighed(x, y, n) != 100 + 2 * 4950;
}
