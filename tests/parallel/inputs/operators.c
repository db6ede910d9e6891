/* Every operator, on scalars and sections. The floats hold integers, so that any order is exact. */
#include "test.h"

#include <stdbool.h>

static long total = 3;
static int table[4][8];

static void integers(long n)
{
    int sum = 7, difference = 9, all = 5, any = 0, low = 500, high = -500;
    unsigned product = 3, both = ~4U, either = 1 << 20, odd = 77, least = 1500;
    uint8_t small = 200;
    bool every = true, some = false;
    __int128 wide = 1;
    OMP(parallel for reduction(+ : sum, small, wide, total) reduction(- : difference)
        reduction(* : product) reduction(& : both, every) reduction(| : either) reduction(^ : odd)
        reduction(&& : all) reduction(|| : any) reduction(min : low, least) reduction(max : high, some))
    for (long i = 0; i < n; i++) {
        int x = ints[i];
        sum += x, small += x, total += x, wide += (__int128)x * INT64_MAX;
        difference -= x;
        product *= x | 1;
        both &= x | 0xff0, either |= x & 0x155, odd ^= x;
        all = all && x != 1000, any = any || x == -1000;
        every &= x < 990;
        some = x > 995 > some ? true : some;
        low = x < low ? x : low, high = x > high ? x : high;
        least = (unsigned)x < least ? x : least;
    }
    SHOW(sum), SHOW(small), SHOW(total), SHOW(wide >> 60), SHOW(difference), SHOW(product);
    SHOW(both), SHOW(either), SHOW(odd), SHOW(all != 0), SHOW(any), SHOW(every), SHOW(some);
    SHOW(low), SHOW(high), SHOW(least);
}

static void floats(long n)
{
    double sum = 0.5, difference = 8, product = 3;
    float low = 2000, high = -2000, all = 1, any = 0;
    OMP(parallel for simd reduction(+ : sum) reduction(- : difference) reduction(* : product)
        reduction(min : low) reduction(max : high) reduction(&& : all) reduction(|| : any))
    for (long i = 0; i < n; i++) {
        float x = ints[i];
        sum += x, difference -= x;
        product *= x > 998 ? -2 : 1;
        low = x < low ? x : low, high = x > high ? x : high;
        all = all && x, any = any || x > 999;
    }
    SHOW_REAL(sum), SHOW_REAL(difference), SHOW_REAL(product), SHOW_REAL(low), SHOW_REAL(high);
    SHOW_REAL(all), SHOW_REAL(any);
}

static void sections(long n, int *through, int first, int length)
{
    double whole[2][2] = {{1, 2}, {3, 4}}, part[9] = {5, 5, 5, 5, 5, 5, 5, 5, 5};
    int one[3] = {1, 2, 3};
    OMP(parallel for reduction(+ : through[first : length], whole, part[first :], one[1])
        reduction(max : table[1 : 2][:]))
    for (long i = 0; i < n; i++) {
        unsigned x = ints[i] + 1000;
        through[first + x % length]++;
        whole[x & 1][x >> 1 & 1] += x;
        part[first + x % (9 - first)] += sizeof part;
        one[1] += 2;
        int *cell = &table[1 + x % 2][x % 7];
        *cell = ints[i] > *cell ? ints[i] : *cell;
    }
    for (int i = 0; i < 9; i++)
        SHOW(through[i]), SHOW_REAL(part[i]);
    for (int i = 0; i < 4; i++)
        SHOW_REAL(whole[i / 2][i % 2]), SHOW(table[i][i]), SHOW(one[i % 3]);
}

static void large_section(long n)
{
    static double bins[20000];
    OMP(parallel for reduction(+ : bins))
    for (long i = 0; i < n; i++)
        bins[i * 7 % 20000] += ints[i];
    SHOW_REAL(bins[0]), SHOW_REAL(bins[7]), SHOW_REAL(bins[19999]);
}

void run(long n)
{
    int counts[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    integers(n);
    floats(n);
    sections(n, counts, 2 + n % 2, 5);
    large_section(n);
}
