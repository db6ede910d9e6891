/* Float sums of every form. `digest` hashes their bits over many lengths. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#define KERNEL(name)                                                                               \
    __attribute__((noinline)) static double name(const float *a, const uint8_t *k, int n)
#define SUM(type, count, term)                                                                     \
    type s = 0;                                                                                    \
    for (int i = 0; i < (count); i++)                                                              \
    s += (term)

KERNEL(plain)
{
    SUM(float, n, a[i]);
    return s;
}
KERNEL(in_double)
{
    SUM(double, n, (double)a[i] * a[i + 1] / 3);
    return s;
}
KERNEL(masked)
{
    SUM(float, n, k[i] & 1 ? a[i] * a[i] : 0);
    return s;
}
KERNEL(gathered)
{
    SUM(float, n, a[k[i]]);
    return s;
}
KERNEL(tree)
{
    SUM(float, 100, a[i + n] * a[i]);
    return s;
}

KERNEL(from_a_table)
{
    static const float level[4] = {0.1f, 0.7f, -0.3f, 1.9f};
    SUM(float, n, a[i] * level[k[i] & 3]);
    return s;
}

KERNEL(beside_a_narrow_sum)
{
    float s = 0;
    uint64_t squares = 0;
    for (int i = 0; i < n; i++)
        s += a[i], squares += k[i] * k[i];
    return s + (double)(squares % 7);
}

KERNEL(fields)
{
    float x = 0, y = 0, z = 0;
    for (int i = 0; i < n / 3; i++)
        x += a[3 * i], y += a[3 * i + 1], z += a[3 * i + 2];
    return (double)x * y * z;
}

KERNEL(greatest_row)
{
    float best = 0;
    for (int row = 0, width = 1 + n % 37; row < n / width; row++) {
        SUM(float, width, fabsf(a[row * width + i]));
        best = s > best ? s : best;
    }
    return best;
}

KERNEL(greatest_column)
{
    float best = 0;
    for (int column = 0, width = 1 + n % 37; column < width; column++) {
        SUM(float, n / width, fabsf(a[i * width + column]));
        best = s > best ? s : best;
    }
    return best;
}

KERNEL(stored_columns)
{
    static float sums[37];
    int width = 1 + n % 37;
    for (int column = 0; column < width; column++) {
        SUM(float, n / width, a[i * width + column]);
        sums[column] = s;
    }
    return (double)sums[0] * sums[width / 2] * sums[width - 1];
}

KERNEL(blocks)
{
    float total = 0;
    for (int block = 0; block < n / 12; block++) {
        SUM(float, 12, a[12 * block + i]);
        total += s * s;
    }
    return total;
}

enum { LONGEST = 70000 };

uint64_t digest(int skew)
{
    static double (*const kernels[])(const float *, const uint8_t *, int) = {
        plain,        in_double,           masked, gathered,     tree,
        from_a_table, beside_a_narrow_sum, fields, greatest_row, blocks,
        greatest_column, stored_columns};
    static float floats[LONGEST + 512];
    static uint8_t bytes[LONGEST + 512];
    uint64_t seed = 1, hash = 0;
    for (int i = 0; i < LONGEST + 256; i++) {
        seed = seed * 6364136223846793005u + 1442695040888963407u;
        floats[skew + i] = (int32_t)(seed >> 32) / 1e9f;
        bytes[skew + i] = seed >> 20;
    }
    for (unsigned which = 0; which < sizeof kernels / sizeof *kernels; which++)
        for (int n = 0; n < LONGEST; n += 1 + n / 8) {
            double result = kernels[which](floats + skew, bytes + skew, n);
            uint64_t bits;
            memcpy(&bits, &result, sizeof bits);
            hash = (hash ^ bits ^ hash >> 31) * 0x9e3779b97f4a7c15u;
        }
    return hash;
}
