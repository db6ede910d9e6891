// REQUIRES: x86_64
// RUN: foldjit opt %s --target=x86-64-v3 --passes=inline,vectorize | FileCheck %s
// Each outer loop stores a vector of results, or searches one.
#include <stddef.h>

// CHECK-LABEL: @unsigned_indices
// CHECK: store <{{[0-9]+}} x i32>
void unsigned_indices(int *y, const int *m, unsigned n, unsigned k)
{
    for (unsigned r = 0; r < n; r++) {
        int s = 0;
        for (unsigned c = 0; c < k; c++)
            s += m[r * k + c];
        y[r] = s;
    }
}

// CHECK-LABEL: @walking_pointer
// CHECK: store <{{[0-9]+}} x i32>
void walking_pointer(int *y, const int *m, int n, int k)
{
    for (int r = 0; r < n; r++) {
        int s = 0;
        for (int c = 0; c < k; c++)
            s += *m++ > 0;
        y[r] = s;
    }
}

// CHECK-LABEL: @in_memory_and_in_order
// CHECK: load <4 x float>
// CHECK: store <{{[0-9]+}} x float>
void in_memory_and_in_order(float *y, const float *m, const float *x, size_t n, size_t k)
{
    for (size_t r = 0; r < n; r++) {
        y[r] = 0;
        for (size_t c = 0; c < k; c++)
            y[r] += m[r * k + c] * x[c];
    }
}

// CHECK-LABEL: @nearest
// CHECK: fcmp olt <{{[0-9]+}} x float>
int nearest(const float *m, const float *x, int n, int k)
{
    float least = 1e30f;
    int at = -1;
    for (int r = 0; r < n; r++) {
        float s = 0;
        for (int c = 0; c < k; c++)
            s += (m[r * k + c] - x[c]) * (m[r * k + c] - x[c]);
        if (s < least)
            least = s, at = r;
    }
    return at;
}
