/* A sum is regrouped along its accumulator only. Each term here is a small whole number, but what it
 * is made of is so large that a sum of those would round. */
// OPTIONS: --fp=exact
// OPTIONS: --fp=reassoc
// OPTIONS: --fp=reassoc --width=128
// OPTIONS: --fp=reproducible
// OPTIONS: --fp=fast
#include "../c/expect.h"

#define KERNEL __attribute__((noinline))

enum { COUNT = 4000 };

KERNEL float in_a_loop(const float *end, const float *start, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++)
        s += end[i] - start[i];
    return s;
}

KERNEL float under_a_clause(const float *end, const float *start, int n)
{
    float s = 0;
#pragma omp simd reduction(+ : s)
    for (int i = 0; i < n; i++)
        s += end[i] - start[i];
    return s;
}

KERNEL float in_records(const float *x, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++)
        s = s + (x[2 * i] + x[2 * i + 1]);
    return s;
}

KERNEL float unrolled(const float *x)
{
    float s = 0;
    for (int i = 0; i < 32; i++)
        s += x[2 * i] + x[2 * i + 1];
    return s;
}

KERNEL float negated(const float *end, const float *start)
{
    float s = 0;
    for (int i = 0; i < 32; i++)
        s += -(start[i] - end[i]);
    return s;
}

#define GAP(i) (end[i] - start[i])
#define GAPS(i) GAP(i) + GAP(i + 1) + GAP(i + 2) + GAP(i + 3)

KERNEL float written_out(const float *end, const float *start)
{
    return GAPS(0) + GAPS(4) + GAPS(8) + GAPS(12);
}

KERNEL float by_rows(float *out, const float *end, const float *start, int rows, int n)
{
    float s = 0;
    for (int r = 0; r < rows; r++) {
        out[r] = 0;
        for (int i = 0; i < n; i++)
            out[r] += end[r * n + i] - start[r * n + i];
        s += out[r];
    }
    return s;
}

KERNEL float until_negative(const float *x, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++) {
        if (x[i] < 0)
            break;
        s += x[i];
    }
    return s;
}

/* The search for the exit goes page by page, which the sum must not show. */
static int bits_do_not_depend_on_the_place_in_a_page(void)
{
    static _Alignas(4096) float pages[2048];
    float first = 0;
    for (int at = 0; at < 1024; at++) {
        for (int i = 0; i < 1000; i++)
            pages[at + i] = 1.f / (i + 3);
        first = at ? first : until_negative(pages, 1000);
        EXPECT(until_negative(pages + at, 1000) == first);
    }
    return 0;
}

int check(void)
{
    static float end[COUNT], start[COUNT], records[2 * COUNT], out[100];
    for (int i = 0; i < COUNT; i++) {
        start[i] = 1e7f + 1001 * i, end[i] = start[i] + 1;
        records[2 * i] = end[i], records[2 * i + 1] = -start[i];
    }
    EXPECT(in_a_loop(end, start, COUNT) == COUNT);
    EXPECT(under_a_clause(end, start, COUNT) == COUNT);
    EXPECT(in_records(records, COUNT) == COUNT);
    EXPECT(unrolled(records) == 32);
    EXPECT(written_out(end, start) == 16);
    EXPECT(negated(end, start) == 32);
    EXPECT(by_rows(out, end, start, 100, 40) == COUNT);
    RUN(bits_do_not_depend_on_the_place_in_a_page);
    return 0;
}
