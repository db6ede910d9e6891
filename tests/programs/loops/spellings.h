/* One reduction to a function, each spelled in a way of its own. `IN` qualifies what is read. */
#define KERNEL(name, type) uint64_t NAME(name)(IN type * a, IN type * b, type * out, int n)
#define FOR_ALL for (int i = 0; i < n; i++)

KERNEL(two_arms, int16_t)
{
    int s = 0;
    FOR_ALL {
        if (a[i] > 0)
            s += a[i];
        else
            s -= b[i];
    }
    return s;
}

KERNEL(first_by_sign, int32_t)
{
    int at = -1;
    FOR_ALL
        if (at < 0 && a[i] == b[0])
            at = i;
    return at;
}

KERNEL(first_by_flag, int8_t)
{
    int at = -1;
    bool found = false;
    FOR_ALL
        if (!found && a[i] > b[i]) {
            at = i;
            found = true;
        }
    return at;
}

KERNEL(all_by_and, int16_t)
{
    bool all = true;
    FOR_ALL
        all = all && a[i] != 3;
    return all;
}

KERNEL(all_in_the_test, int32_t)
{
    bool all = true;
    int i = 0;
    for (; i < n && all; i++)
        all = a[i] != 3;
    return 2 * i + all;
}

KERNEL(length, uint8_t)
{
    IN uint8_t *end = a;
    while (*end)
        end++;
    return end - a;
}

KERNEL(compare_strings, uint8_t)
{
    while (*a && *a == *b)
        a++, b++;
    return *a - *b;
}

KERNEL(hash_string, uint8_t)
{
    uint32_t h = 5381;
    for (int c; (c = *a++);)
        h = (h << 5) + h + c;
    return h;
}

KERNEL(hash_with_any_base, uint32_t)
{
    uint64_t h = 1, base = b[0] * 2654435761u;
    FOR_ALL
        h = h * base + a[i];
    return h;
}

KERNEL(first_fall, int32_t)
{
    int32_t before = INT32_MIN;
    FOR_ALL {
        if (a[i] < before)
            return i;
        before = a[i];
    }
    return -1;
}

KERNEL(first_of_both, int16_t)
{
    FOR_ALL
        if (a[i] & 1 && b[i] == 5)
            return i;
    return -1;
}

KERNEL(sum_of_sums_downwards, uint16_t)
{
    uint32_t s = 1, t = 8;
    for (int i = n; i-- > 0;) {
        s += a[i];
        t += s;
    }
    return t;
}

KERNEL(flag_and_last, int32_t)
{
    int32_t seen = b[0], at = b[1];
    FOR_ALL
        if (a[i] & 2)
            at = i, seen = 1;
    return seen * 1000u + at;
}

KERNEL(last_and_flag, int32_t)
{
    int32_t at = b[0], seen = b[1];
    FOR_ALL
        if (a[i] & 2)
            at = i, seen = 1;
    return seen * 1000u + at;
}

KERNEL(last_repeat, int16_t)
{
    int before = 1, at = -1;
    FOR_ALL {
        at = a[i] == before ? i : at;
        before = a[i];
    }
    return at * 65536 + before;
}

KERNEL(words, uint8_t)
{
    int count = 0;
    bool inside = false;
    FOR_ALL {
        if (a[i] < 2)
            inside = false;
        else if (!inside)
            inside = true, count++;
    }
    return count;
}

KERNEL(saturate_by_headroom, uint32_t)
{
    uint32_t s = 0;
    FOR_ALL {
        uint32_t x = a[i];
        s = s > UINT32_MAX - x ? UINT32_MAX : s + x;
    }
    return s;
}

KERNEL(saturate_by_builtin, uint32_t)
{
    uint32_t s = 0;
    FOR_ALL
        if (__builtin_add_overflow(s, a[i] >> 6, &s))
            s = UINT32_MAX;
    return s;
}

KERNEL(saturate_when_asked, uint16_t)
{
    int s = 0;
    FOR_ALL
        if (b[i] & 1) {
            s += a[i];
            s = s > 1000000 ? 1000000 : s;
        }
    return s;
}

KERNEL(least_else_greatest, int32_t)
{
    int32_t lo = b[0], hi = lo;
    int at = -1;
    FOR_ALL {
        int32_t x = a[i];
        if (x < lo)
            lo = x;
        else if (x > hi)
            hi = x, at = i;
    }
    return ((uint64_t)hi - lo) * 1024 + at;
}

KERNEL(four_sums, uint32_t)
{
    uint32_t s[4] = {0};
    for (int i = 0; i + 4 <= n; i += 4)
        for (int k = 0; k < 4; k++)
            s[k] += a[i + k];
    return s[0] + 3 * s[1] + 5 * s[2] + 7 * s[3];
}

KERNEL(sum_in_memory, uint32_t)
{
    FOR_ALL
        *out += a[i];
    return 0;
}

KERNEL(count_in_memory, uint32_t)
{
    FOR_ALL
        if (a[i] & 1)
            ++*out;
    return 0;
}

KERNEL(any_stride, int16_t)
{
    int s = 0, stride = 1 + n % 2;
    for (int i = 0, at = 0; i < n / 2; i++, at += stride)
        s += a[at];
    return s;
}

KERNEL(quotients, int32_t)
{
    uint64_t s = 0;
    FOR_ALL {
        int32_t x = a[i];
        s += x / 7 + (uint64_t)((uint32_t)x % 3) + x % ((b[i] & 255) + 1) + (uint8_t)x / 10;
    }
    return s;
}

KERNEL(sum_of_128_bits, int64_t)
{
    __int128 s = 5;
    FOR_ALL
        s += a[i];
    return (uint64_t)s ^ 31 * (uint64_t)(s >> 64);
}

KERNEL(wide_products, int32_t)
{
    uint64_t s = 0;
    FOR_ALL
        s += (uint64_t)((int64_t)a[i] * b[i]);
    return s;
}

KERNEL(through_a_table, uint8_t)
{
    static const int8_t level[16] = {-127, -90, -64, -45, -32, -22, -16, -11,
                                     0,    11,  16,  22,  32,  45,  64,  127};
    int s = 0;
    FOR_ALL
        s += level[a[i] >> 4] * b[i];
    return s;
}

KERNEL(rectangle, uint8_t)
{
    uint64_t s = 9;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < n / 3; x++)
            s += a[y * (n / 3) + x];
    return s;
}

KERNEL(best_row_beside_stores, uint8_t)
{
    int w0 = out[0], w1 = out[1], w2 = out[2], w3 = out[3], best = -1, at = -1;
    for (int i = 0; i < n / 4; i++) {
        int s = a[4 * i] * w0 + a[4 * i + 1] * w1 + a[4 * i + 2] * w2 + a[4 * i + 3] * w3;
        out[i] = a[4 * i];
        if (s > best)
            best = s, at = i;
    }
    return at;
}

KERNEL(rows, uint16_t)
{
    int width = n / 20;
    for (int y = 0; y < n % 21; y++) {
        unsigned s = 0;
        for (int x = 0; x < width; x++)
            s += a[y * width + x] ^ b[x];
        out[y] = s;
    }
    return 0;
}

#undef KERNEL
#undef FOR_ALL
