/* Every function has the same parameters. `a` and `b` have 64 elements and may be the same array;
 * `own` overlaps neither. `edge` is read-only, and an unmapped page follows its `n` bytes. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define KERNEL(name) uint32_t name(int8_t *a, int8_t *b, int8_t *restrict own, int8_t *edge, int n)

KERNEL(load_under_a_bound)
{
    uint32_t s = 0;
    for (int i = 0; i < 12; i++)
        s += i < n && edge[i] > 0 ? edge[i] : 2;
    return s;
}

KERNEL(sum_until_break)
{
    uint32_t s = 1;
    for (int i = 0; i < 20; i++) {
        if (i >= n || edge[i] == 0)
            break;
        s = s * 3 + edge[i];
    }
    return s;
}

KERNEL(early_returns)
{
    for (int i = 0; i < 9; i++) {
        if (a[i] == 2)
            return i;
        if (!(a[i] > -2))
            return b[i]++;
    }
    return -1;
}

KERNEL(invariant_load_that_never_runs)
{
    uint32_t s = 0;
    for (int i = 0; i < n; i++)
        s += i > 100 ? edge[n] : a[i];
    return s;
}

KERNEL(store_that_never_runs)
{
    for (int i = 0; i < n; i++)
        if (edge[i] > *edge + 300 * (n > 0))
            *edge = edge[i];
    return n;
}

static void keep_largest(int8_t *top, const int8_t *local, int n)
{
    for (int i = 0; i < n; i++)
        if (local[i] > *top)
            *top = local[i];
}

KERNEL(maximum_in_read_only_memory)
{
    int8_t lowest[64];
    memset(lowest, INT8_MIN, sizeof lowest);
    keep_largest(edge, lowest, n);
    keep_largest(own, a, n);
    return 0;
}

KERNEL(accumulator_that_may_alias)
{
    for (int i = 0; i < n; i++) {
        b[2] += a[i];
        own[0] += a[i];
        if (a[i] == 1)
            break;
    }
    return b[2];
}

KERNEL(store_between_loads)
{
    uint32_t s = a[1];
    b[1] = 5;
    s += a[1];
    if (n & 1)
        b[1] = 6;
    s += a[1];
    b[1] = 7;
    return s;
}

static void add_to(int8_t *restrict to, const int8_t *restrict from)
{
    *to += *from;
}

KERNEL(restrict_holds_for_one_call)
{
    for (int i = 0; i < n; i++) {
        add_to(own, own + 1);
        add_to(own + 1, own);
    }
    return 0;
}

KERNEL(guarded_division)
{
    uint32_t s = 0;
    for (int i = 0; i < n; i++)
        if (b[i] != 0)
            s += a[i] / b[i] + a[i] / 4 + a[i] % 8;
    return s;
}

KERNEL(positions_while_storing)
{
    int low = 0, high = 0;
    for (int i = 1; i < n; i++) {
        if (a[i] < a[low])
            low = i;
        if (own[i] >= own[high])
            high = i;
        b[i - 1] ^= 3;
    }
    return low * 64 + high;
}

KERNEL(both_arms_store)
{
    for (int i = 0; i < n; i++) {
        if (a[i] < 0)
            b[i] = -a[i];
        else if (a[i] > 1)
            b[i] = 1;
        switch (own[i] & 3) {
        case 0:
            own[i]++;
        case 2:
            b[i + 1] += 2;
            break;
        }
    }
    return 0;
}

typedef union {
    uint32_t word;
    uint16_t halves[2];
    int8_t bytes[4];
} Word;

static Word scramble(Word w, int8_t byte)
{
    w.bytes[1] ^= byte;
    w.halves[1] += w.halves[0];
    memmove(w.bytes + 1, w.bytes, 2);
    return w;
}

KERNEL(unions_by_value)
{
    Word w, first;
    memcpy(&w, a, sizeof w);
    first = w;
    for (int i = 0; i < n; i++)
        w = scramble(w, b[i]);
    return w.word + scramble(first, 1).bytes[2] + first.word;
}

KERNEL(swapped_variables)
{
    uint32_t x = 1, y = 2;
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < i + (n > 3); j++) {
            uint32_t t = x;
            x = y + a[j];
            y = t;
        }
    for (int i = 0; i < 4; i++)
        for (int j = i; j < 4; j++)
            x = x * 5 + b[j];
    return x * 7 + y;
}

KERNEL(counters_that_wrap)
{
    uint32_t s = 0;
    for (uint8_t i = 250; i != 3; i++)
        s = s * 3 + i;
    for (uint32_t start = a[0], j = start; j < start + 4; j++)
        s = s * 3 + j;
    return s;
}

KERNEL(cycle_with_two_entries)
{
    uint32_t s = 0;
    bool seen = false;
    if (a[0] > 0)
        goto middle;
    while (n-- > 0) {
        s += a[n];
    middle:
        seen = seen || s > 2;
        s ^= seen;
    }
    return s;
}

KERNEL(conditional_float_updates)
{
    float sum = -0.0F, product = 1;
    for (int i = 0; i < n; i++) {
        if (a[i] > 1)
            sum += b[i] * 0.1F;
        if (a[i] < -1)
            sum -= b[i] * 0.3F, product *= 1.5F;
    }
    union {
        float value;
        uint32_t bits;
    } result = {sum * product};
    return result.bits;
}
