// Code that runs only when a check fails is emitted once, and is not unrolled.
// RUN: foldjit opt %s --target=x86-64-v4 --stop-after=vectorize | FileCheck %s
// REQUIRES: x86_64

// The count's own test has decided the check, so no scalar loop is left.
// CHECK-LABEL: @total
// CHECK-NOT: load i32,
// CHECK: ret i32
int total(const int *a, int n)
{
    int s = 0;
    for (int i = 0; i < n; i++)
        s += a[i];
    return s;
}

// If `c` overlaps the others, the loops run as they were written.
// CHECK-LABEL: @product
// CHECK: x float>
// CHECK-COUNT-2: load float,
// CHECK-NOT: load float,
void product(float *c, const float *a, const float *b)
{
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            float s = 0;
            for (int k = 0; k < 4; k++)
                s += a[4 * i + k] * b[4 * k + j];
            c[4 * i + j] = s;
        }
}
