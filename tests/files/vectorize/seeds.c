// REQUIRES: x86_64
// RUN: foldjit opt %s --target=x86-64-v3 --fp=reassoc --stop-after=plan-slp | FileCheck %s --check-prefix=PLAN
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=finish-vectorize | FileCheck %s
// RUN: foldjit opt %s --target=x86-64-v4 | FileCheck %s --check-prefix=V4
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=finish-vectorize | FileCheck %s --check-prefix=ROWS
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s --check-prefix=EXPLAIN

// Phis that are computed alike become one.
// CHECK-LABEL: @filters
// CHECK-NOT: alloca
// CHECK: phi <4 x float>
// EXPLAIN: in filters: 4 times, {{.*}} loop of float: vectorised at 128 bits
void filters(const float *restrict x, float *restrict y, const float *restrict gain, int n)
{
    float state[4] = {0};
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 4; k++)
            y[4 * i + k] = state[k] = (x[4 * i + k] - state[k]) * gain[k] + gain[4 + k] * x[4 * i + k];
}

// So do accumulators that one block of a loop updates.
// CHECK-LABEL: @around_a_loop
// CHECK-NOT: alloca
// CHECK: phi <8 x float>
void around_a_loop(const float *x, const int *counts, float *restrict y, int n)
{
    float sums[8] = {0};
    for (long i = 0; i < n; i++) {
        if (counts[i] == 9)
            continue;
        float weight = 1;
        for (int j = 0; j < counts[i]; j++)
            weight = weight * weight + x[j];
        for (int k = 0; k < 8; k++)
            sums[k] += weight * x[8 * i + k];
    }
    for (int k = 0; k < 8; k++)
        y[k] = sums[k];
}

// Those that would gain nothing are put back.
// CHECK-LABEL: @apart
// CHECK-NOT: alloca
// CHECK: phi i32
// CHECK-NOT: x i32>
// CHECK: ret
unsigned apart(const unsigned *a, const unsigned *b, const unsigned *c, const unsigned *d, int n)
{
    unsigned p = 1, q = 2, r = 3, s = 4;
    for (int i = 0; i < n; i++)
        p = a[p & 7], q = b[q & 7], r = c[r & 7], s = d[s & 7];
    return p + q + r + s;
}

// Sums whose terms lie across them take a lane each.
// PLAN: in @columns: {{.*}}ABREAST=1
// V4-LABEL: @columns
// V4: mulps.broadcast
float columns(const float m[8][4], const float *v)
{
    float t[4] = {0};
    for (int k = 0; k < 8; k++)
        for (int c = 0; c < 4; c++)
            t[c] += m[k][c] * v[k];
    return t[0] * t[1] / (t[2] * t[3]);
}

// PLAN: in @product: {{.*}}BY_ROWS=1
void product(const double p[3][3], const double q[3][3], double out[restrict 3][3])
{
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++)
            out[r][c] = p[r][0] * q[0][c] + p[r][1] * q[1][c] + p[r][2] * q[2][c];
}

// CHECK-LABEL: @fill
// CHECK: store <{{4|8}} x i32>
void fill(int *out, const int *x)
{
    int both = x[0] * x[1];
    for (int i = 0; i < 8; i++)
        out[i] = both;
}

// Two pictures take one check, and the rows of the first another.
// ROWS-LABEL: @blend
// ROWS-COUNT-2: br i1
// ROWS-NOT: br i1
// ROWS-NOT: load i32
// ROWS-COUNT-7: store <4 x i32>
void blend(int *to, const int *from, int pitch, int other)
{
    for (int r = 0; r < 7; r++)
        for (int c = 0; c < 4; c++)
            to[r * pitch + c] += from[r * other + c] * 3;
}
