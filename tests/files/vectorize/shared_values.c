// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 --width=256 --time-limit=60 | FileCheck %s
// RUN: foldjit build %s --target=x86-64-v3 --width=256 --time-limit=60 -o %t.so
// Unrolled, each of these is a small graph with billions of paths through it.

// CHECK: in doubling_sum: add loop of i32: vectorised
unsigned doubling_sum(const unsigned char *a, int n)
{
    unsigned s = 0;
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        for (int r = 0; r < 32; r++)
            x += x << 3;
        s += x;
    }
    return s;
}

// CHECK: in doubling_guards: add loop of i32: vectorised
unsigned doubling_guards(const short *a, int n)
{
    unsigned s = 0;
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        for (int r = 0; r < 32; r++)
            x = (a[i] > r ? x : 0) + (a[i] < -r ? x : 1);
        s += x;
    }
    return s;
}

// CHECK: in negated_conditions: add loop of i32: vectorised
int negated_conditions(const int *a, int n)
{
    int s = 0;
    for (int i = 0; i < n; i++) {
        _Bool p = a[i] > 0, q = a[i] < -9;
        for (int r = 0; r < 32; r++) {
            _Bool u = p | (a[i] == r * 3), v = q | (a[i] == r * 3 + 1);
            p = u | (v | (a[i] == 1000 + r));
            q = v | (u | (a[i] == 2000 + r));
        }
        s += p ? 3 : a[i];
    }
    return s;
}

// CHECK: in trees_of_trees: add loop of i32: vectorised
unsigned trees_of_trees(const unsigned *a, int n)
{
    unsigned s = 0;
    for (int i = 0; i < n; i++) {
        unsigned x = a[8 * i];
        for (int r = 0; r < 16; r++) {
            unsigned z = 0;
            for (int k = 0; k < 8; k++)
                z += (x ^ a[8 * i + k]) >> 1;
            x = z;
        }
        s += x;
    }
    return s;
}

// CHECK: in delay_line: add loop of i32: vectorised
unsigned delay_line(const unsigned *a, int n)
{
    unsigned s = 0, p[28] = {1}, q[28] = {2};
    for (int i = 0; i < n; i++) {
        s += p[27];
        for (int k = 27; k > 0; k--) {
            p[k] = p[k - 1] * q[k - 1];
            q[k] = p[k - 1] ^ q[k - 1];
        }
        p[0] = a[i];
        q[0] = a[i] >> 3;
    }
    return s + p[27];
}

// CHECK: in permuted_lanes:
unsigned permuted_lanes(const unsigned a[static 16])
{
    unsigned y[16], z[16], s = 0;
    for (int j = 0; j < 16; j++)
        y[j] = a[j];
    for (int r = 0; r < 30; r++) {
        for (int j = 0; j < 16; j++)
            z[j] = y[(j + 1) % 16] - (y[j < 2 ? 1 - j : j] >> 1);
        for (int j = 0; j < 16; j++)
            y[j] = z[j];
    }
    for (int j = 0; j < 16; j++)
        s ^= y[j];
    return s;
}

// CHECK: in many_lookups: {{.*}} left scalar: too many loads would have to be done lane by lane
unsigned many_lookups(const unsigned char *a, const unsigned *table, int n)
{
    unsigned s = 0;
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        for (int r = 0; r < 60; r++)
            x = x * x + table[a[i] ^ r];
        s += x;
    }
    return s;
}
