// RUN: foldjit opt %s --target=x86-64-v3 | FileCheck %s
// REQUIRES: x86_64

// Taps that lie a constant apart share one moving address.
// CHECK-LABEL: @taps
// CHECK: phi <8 x i32>
// CHECK: [[AT:%.*]] = getelementptr i8, ptr %0, i64 %
// CHECK-DAG: getelementptr i8, ptr [[AT]], i64 12
// CHECK-DAG: getelementptr i8, ptr [[AT]], i64 28
int taps(const int *x, long n)
{
    int s = 0;
    for (long i = 0; i < n; i++)
        s += x[i + 3] & x[i + 7];
    return s;
}
