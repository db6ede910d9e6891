// OPTIONS: --fp=exact
// OPTIONS: --fp=exact --width=128
// A step that limits a sum keeps it within bounds, but need not bring a start there.
#define APART __attribute__((noinline))

static unsigned char x[64];

APART static int saturated(int s)
{
    for (int i = 0; i < 32; i++) {
        s += x[i];
        if (s > 65535)
            s = 65535;
    }
    return s;
}

APART static unsigned by_subtracting(unsigned s)
{
    for (int i = 0; i < 32; i++) {
        s += x[i];
        if (s > 0xffff)
            s -= 0xffff;
    }
    return s;
}

APART static unsigned by_periods(unsigned s, int n)
{
    for (int i = 0; i < n; i++) {
        s += x[i / 8];
        if (s > 0xffff)
            s -= 0xffff;
    }
    return s;
}

APART static unsigned by_shifting(unsigned s)
{
    for (int i = 0; i < 32; i++) {
        s += x[i];
        s = (s & 0xffff) + (s >> 16);
    }
    return s;
}

int check(void)
{
    volatile int far = -1000, count = 64;
    for (int i = 0; i < 64; i++)
        x[i] = count / 32;
    if (saturated(far) != -936 || saturated(-far) != 1064 || saturated(65500 - far) != 65535)
        return 1;
    if (by_subtracting(far) != far + 64 - 32 * 0xffffu || by_subtracting(-far) != 1064)
        return 2;
    if (by_periods(far, count) != far + 128 - 64 * 0xffffu)
        return 3;
    return by_shifting(far) == 64600 ? 0 : 4;
}
