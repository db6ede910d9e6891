/* Loops whose vector code rests on a check: each is called where that holds and where it does not. */
// OPTIONS: --fp=exact
// OPTIONS: --width=128
// OPTIONS: --width=256 --accumulators=4
#include "../c/expect.h"

#define KERNEL __attribute__((noinline))

KERNEL int ring(const int *m, unsigned rows, unsigned char head, int n)
{
    int s = 0;
    for (unsigned r = 0; r < rows; r++) {
        unsigned char p = head;
        for (int i = 0; i < n; i++)
            s += m[r * 256 + p++];
    }
    return s;
}

static int an_index_wraps_in_a_nest(void)
{
    static int m[3 * 256];
    for (int i = 0; i < 3 * 256; i++)
        m[i] = i < 512 ? 1 : 1000;
    for (int head = 0; head < 256; head++)
        EXPECT(ring(m, 2, head, 40) == 80);
    return 0;
}

KERNEL void lagging(int *restrict y, const int *restrict m, int cols, int rows)
{
    for (int c = 8; c < cols; c++) {
        int s = y[c - 8];
        for (int r = 0; r < rows; r++)
            s += m[r * cols + c];
        y[c] = s;
    }
}

KERNEL void biased(int *out, const int *bias, const int *m, int cols, int rows)
{
    for (int c = 0; c < cols; c++) {
        int s = bias[c];
        for (int r = 0; r < rows; r++)
            s += m[r * cols + c];
        out[c] = s;
    }
}

static int loads_wait_for_stores_in_other_steps(void)
{
    static int m[400], y[400];
    for (int i = 0; i < 400; i++)
        m[i] = 1;
    lagging(y, m, 200, 2);
    EXPECT(y[199] == 48);
    for (int gap = 1; gap < 140; gap++) {
        for (int i = 0; i < 400; i++)
            y[i] = 0;
        biased(y + gap, y, m, 200, 2);
        EXPECT(y[gap + 199] == 2 * (199 / gap + 1));
    }
    return 0;
}

KERNEL long count_down(unsigned char *to, const unsigned char *from)
{
    long i;
    for (i = 0; from[i]; i++)
        to[i] = from[i] - 1;
    return i;
}

/* The stores write the zero that ends the loop, long before the one that was there. */
static int a_search_waits_for_stores(void)
{
    static unsigned char text[2000];
    for (int gap = 0; gap < 300; gap++) {
        for (int i = 0; i < 2000; i++)
            text[i] = i == 1600 ? 0 : 5;
        EXPECT(count_down(text + gap, text) == (gap ? 5 * gap : 1600));
        EXPECT(text[gap] == 4 && text[1999] == 5);
    }
    return 0;
}

KERNEL int update_and_find(float *y, const float *x, float *z, int n)
{
    float top = -1;
    int at = -1;
    for (int i = 0; i < n; i++) {
        y[i] += x[i];
        z[i] = 0;
        if (y[i] > top)
            top = y[i], at = i;
    }
    return at;
}

KERNEL int find_and_clear(int *y, int n)
{
    int top = 0, at = -1;
    for (int i = 0; i < n; i++) {
        if (y[i] >= top)
            top = y[i], at = i;
        y[i] = -1;
    }
    return at;
}

static int a_search_is_parted_from_stores(void)
{
    static float x[200], y[200], z[200];
    static int counts[200];
    for (int i = 0; i < 200; i++)
        x[i] = i % 7, y[i] = i == 100 ? 50 : 1, counts[i] = i % 90;
    EXPECT(update_and_find(y, x, z, 200) == 100 && y[100] == 52);
    EXPECT(update_and_find(y, x, y, 200) == 0 && y[100] == 0);
    EXPECT(update_and_find(y, x, y + 1, 199) == 6);
    EXPECT(find_and_clear(counts, 200) == 179 && counts[179] == -1);
    return 0;
}

typedef struct {
    int *data;
    int count, total;
} Series;

KERNEL void add_up(Series *s)
{
    for (int i = 0; i < s->count; i++)
        s->total += s->data[i];
}

static int a_sum_in_memory_may_be_an_element(void)
{
    static int data[100];
    for (int i = 0; i < 100; i++)
        data[i] = i;
    Series s = {data, 100, 1};
    add_up(&s);
    EXPECT(s.total == 4951);
    s = (Series){&s.count, 2, 5};
    add_up(&s);
    EXPECT(s.total == 14);
    return 0;
}

KERNEL unsigned adler(const unsigned char *p, int n, unsigned a, unsigned b)
{
    for (int i = 0; i < n; i++) {
        a += p[i];
        if (a >= 65521)
            a -= 65521;
        b += a;
        if (b >= 65521)
            b -= 65521;
    }
    return b ^ a << 16;
}

/* From a start above the modulus, one subtraction is no remainder. */
static int a_subtraction_is_a_remainder_only_in_range(void)
{
    static unsigned char bytes[3000];
    for (int i = 0; i < 3000; i++)
        bytes[i] = i * 37;
    static const unsigned starts[] = {0, 65520, 65521, 131000, 400000000};
    for (int i = 0; i < 25; i++) {
        volatile unsigned a = starts[i / 5], b = starts[i % 5];
        for (int k = 0; k < 3000; k++) {
            a += bytes[k];
            a -= a >= 65521 ? 65521 : 0;
            b += a;
            b -= b >= 65521 ? 65521 : 0;
        }
        EXPECT(adler(bytes, 3000, starts[i / 5], starts[i % 5]) == (b ^ a << 16));
    }
    return 0;
}

KERNEL unsigned long windows(unsigned long i, int n)
{
    unsigned long s = 0;
    for (; n > 0; n--, i += 3) {
        unsigned long j = i;
        do
            j++;
        while (j < i + 9);
        s += j - i;
    }
    return s;
}

KERNEL int window_sums(const signed char *x, unsigned long i, int n)
{
    int s = 0;
    for (; n > 0; n--, i += 3) {
        unsigned long j = i;
        do
            s += x[j++];
        while (j < i + 9);
    }
    return s;
}

/* From -9 to -1, the bound has wrapped and the counter has not: those windows end at once. */
static int a_bound_wraps_in_some_rows(void)
{
    static signed char ones[400];
    for (int i = 0; i < 400; i++)
        ones[i] = 1;
    EXPECT(windows(OPAQUE(-90ul), OPAQUE(64)) == 64 * 9 - 3 * 8);
    EXPECT(window_sums(ones + 100, OPAQUE(-90ul), OPAQUE(64)) == 64 * 9 - 3 * 8);
    return 0;
}

int check(void)
{
    RUN(a_bound_wraps_in_some_rows);
    RUN(an_index_wraps_in_a_nest);
    RUN(loads_wait_for_stores_in_other_steps);
    RUN(a_search_waits_for_stores);
    RUN(a_search_is_parted_from_stores);
    RUN(a_sum_in_memory_may_be_an_element);
    RUN(a_subtraction_is_a_remainder_only_in_range);
    return 0;
}
