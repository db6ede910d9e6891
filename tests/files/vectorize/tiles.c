// RUN: foldjit opt --fp=fast --target=x86-64-v3 --stop-after=plan-loops %s | FileCheck %s
// RUN: foldjit explain --target=x86-64-v4 %s | FileCheck --check-prefix=MOVES %s
// REQUIRES: x86_64

// CHECK-LABEL: in @backwards: 256 bits
// CHECK-NEXT: tile of 6 rows by 2 x 8 lanes, packed, ending by overlap
// MOVES-DAG: in backwards: loop transformed: interchange
// MOVES-DAG: in backwards: loop transformed: tile
void backwards(int n, const float *a, const float *b, float *c)
{
    for (int k = 0; k < n; k++)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// CHECK-LABEL: in @cleared: 256 bits
// CHECK: tile of 6 rows by 2 x 4 lanes, packed
// MOVES-DAG: in cleared: loop transformed: fission
// MOVES-DAG: in cleared: loop transformed: tile
void cleared(long m, long n, long p, const double *a, const double *b, double *c)
{
    for (long i = 0; i < m; i++) {
        for (long j = 0; j < n; j++)
            c[i * n + j] = 0;
        for (long k = 0; k < p; k++)
            for (long j = 0; j < n; j++)
                c[i * n + j] += a[i * p + k] * b[k * n + j];
    }
}

// CHECK-LABEL: in @window: 256 bits
// CHECK: inner loop by columns
// MOVES-DAG: in window: loop transformed: unit-strides
// MOVES-DAG: in window: loop transformed: double-strides
void window(int n, int side, int step, int pitch, const float *in, float *out)
{
    for (int x = 0; x < n; x++) {
        float sum = 0;
        for (int dy = 0; dy < side; dy++)
            for (int dx = 0; dx < side; dx++)
                sum = sum / 2 + in[dy * pitch + x * step + dx];
        out[x] = sum;
    }
}
