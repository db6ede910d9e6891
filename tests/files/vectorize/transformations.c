// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s
// RUN: foldjit explain %s --target=x86-64-v4 | FileCheck %s --check-prefix=WIDE
// Transformations compose, and each has its name in the explanation.
#include <stdint.h>

// CHECK-DAG: in subtracted: loop transformed: defer-modulus
uint32_t subtracted(const uint8_t *p, int n)
{
    uint16_t a = 1, b = 0;
    for (int i = 0; i < n; i++) {
        int t = a + p[i];
        a = t < 65521 ? t : t - 65521;
        int u = b + a;
        b = u > 65520 ? u - 65521 : u;
    }
    return (uint32_t)b << 16 | a;
}

// CHECK-DAG: in update: loop transformed: scalar-promotion
// CHECK-DAG: in update: loop transformed: distribute
int update(float *y, const float *x, float *z, int n)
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

// CHECK-DAG: in columns: loop transformed: unswitch
// CHECK-DAG: in columns: loop transformed: interchange
// CHECK-DAG: in columns: loop transformed: scalar-promotion
void columns(float *out, const float *m, int rows, int cols)
{
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            out[c] += m[r * cols + c];
}

// CHECK-DAG: in deep: loop transformed: scalar-promotion
void deep(int *out, const int *m, long blocks, long rows, long cols)
{
    for (long b = 0; b < blocks; b++)
        for (long r = 0; r < rows; r++)
            for (long c = 0; c < cols; c++)
                out[b] += m[(b * rows * cols) + r * cols + c];
}

// CHECK-DAG: in strided: loop transformed: unit-strides
int strided(const int *x, int step, int n)
{
    int s = 0;
    for (int i = 0; i < n; i++)
        s += x[i * step] * x[i * step] >> 3;
    return s;
}

// CHECK-DAG: in ring: loop transformed: peel-last
int ring(const int *x, const int *y, int n)
{
    int s = 0;
    for (int i = 0; i < n; i++)
        s += x[i] * y[(i + 1) % n];
    return s;
}

// CHECK-DAG: in history: loop transformed: store-ahead
void history(float *y, float *squares, const float *x, const float *w, int n, int lags)
{
    for (int i = 0; i < n; i++) {
        float s = 0;
        squares[i] = x[i] * x[i];
        for (int k = 0; k < lags; k++)
            if (i - k - 1 >= 0)
                s += w[k] * squares[i - k - 1];
            else
                s += w[k] * 0.5f + 1;
        y[i] = s;
    }
}

// WIDE: in best_rows: loop transformed: scalar-promotion
void best_rows(double *best, int *from, const double *m, int n)
{
    for (int c = 0; c < n; c++) {
        double top = 0;
        for (int r = 0; r < n; r++)
            if (m[r * n + c] > top)
                top = m[r * n + c], from[c] = r;
        best[c] = top;
    }
}

// CHECK-DAG: in feedback: loop transformed: split-edges
void feedback(int *restrict y, const int *w, int n, int lags)
{
    for (int i = 0; i < n; i++) {
        int s = 0;
        for (int k = 0; k < lags; k++)
            s += i - k - 1 >= 0 ? w[k] * y[i - k - 1] : w[k];
        y[i] += s >> 8;
    }
}

// CHECK-DAG: in within_budget: early-exit loop of i8: vectorised
int within_budget(const uint8_t *x, int n, int budget)
{
    int i = 0;
    for (int s = 0; i < n; i++)
        if ((s += x[i] * x[i]) > budget)
            break;
    return i;
}

// CHECK-DAG: in copy_within_budget: loop transformed: split-into-runs
int copy_within_budget(uint8_t *restrict y, const uint8_t *x, int n, int budget)
{
    int i = 0;
    for (int s = 0; i < n; i++)
        if ((s += y[i] = x[i] >> 1) > budget)
            break;
    return i;
}
