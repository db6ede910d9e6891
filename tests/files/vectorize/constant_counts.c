// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s
// RUN: foldjit explain %s --target=x86-64-v4 | FileCheck %s
// A loop with a constant count is priced both unrolled and as a loop.

// CHECK: in last_odd: find-last loop of i16: vectorised
short last_odd(const short *v)
{
    short r = 0;
    for (int i = 0; i < 200; i++)
        if (v[i] & 1)
            r = v[i];
    return r;
}

// CHECK: in hash: rotating-xor loop of i16: vectorised
unsigned short hash(const unsigned short *v)
{
    unsigned short h = 1;
    for (int i = 0; i < 128; i++)
        h = (h << 3 | h >> 13) ^ v[i];
    return h;
}

// CHECK: in lowest: 2 times, argmin loop of i32: vectorised
int lowest(const int *g, int rows)
{
    int least = g[0], y = 0, x = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < 100; c++)
            if (g[r * 100 + c] < least)
                least = g[r * 100 + c], y = r, x = c;
    return y * 1000 + x;
}

// CHECK: in total: add tree of 32 x i32: vectorised
int total(const int *v)
{
    int s = 0;
    for (int i = 0; i < 32; i++)
        s += v[i];
    return s;
}

// The bands have constant counts once the outer loop is unrolled.
// CHECK: in band_peaks: {{.*}}or tree of {{.*}} vectorised
// CHECK: in total: loop transformed: unroll
void band_peaks(const int *restrict x, int *restrict peaks)
{
    static const int edges[] = {0, 8, 16, 32, 64};
    for (int band = 0; band < 4; band++) {
        int all = 0;
        for (int i = edges[band]; i < edges[band + 1]; i++)
            all |= x[i];
        peaks[band] = all;
    }
}

// A small triangle is unrolled, though its stores might overlap its loads.
// CHECK: in long_product: loop transformed: unroll
// CHECK-NEXT: in long_product: loop transformed: unroll
void long_product(const unsigned *a, const unsigned *b, unsigned *low)
{
    unsigned long column = 0;
    for (int c = 0; c < 10; c++) {
        for (int t = 0; t <= c; t++)
            column += (unsigned long)a[t] * b[c - t];
        low[c] = column & 0xfffffff;
        column >>= 28;
    }
}
