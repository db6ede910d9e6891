// REQUIRES: x86_64
// RUN: foldjit opt %s --target=x86-64-v3 --fp=fast --scalar --passes=inline,find-math,vectorize \
// RUN:     | FileCheck %s
// RUN: foldjit opt %s --target=x86-64-v3 --fp=fast --scalar | FileCheck %s --check-prefix=FUSED
// RUN: foldjit opt %s --target=x86-64-v2 --fp=fast | FileCheck %s --check-prefix=PLAIN
// RUN: foldjit opt %s --target=x86-64-v3 --fp=reassoc | FileCheck %s --check-prefix=PLAIN
// PLAIN-NOT: @llvm.fma
#include <math.h>

// CHECK-LABEL: @cube(
// CHECK-NOT: pow
// CHECK-COUNT-2: fmul
// CHECK-NEXT: ret
double cube(double x)
{
    return pow(x, 3);
}

// CHECK-LABEL: @odd_power(
// CHECK: @llvm.fabs
// CHECK-NEXT: call afn double @fj.pow
// CHECK-NEXT: @llvm.copysign
double odd_power(double x)
{
    return pow(x, 11);
}

// CHECK-LABEL: @power_of_two(
// CHECK: call afn float @fj.exp2(float %0)
float power_of_two(float x)
{
    return pow(2, x);
}

// CHECK-LABEL: @shares(
// CHECK: fdiv {{.*}}float 1.0
// CHECK: phi
// CHECK-NOT: fdiv
// CHECK: ret
void shares(float *x, float total, int n)
{
    for (int i = 0; i < n; i++)
        x[i] /= total;
}

// CHECK-LABEL: @alone(
// CHECK: fdiv contract arcp float %0, %1
float alone(float x, float y)
{
    return x / y;
}

// FUSED-LABEL: @polynomial(
// FUSED-COUNT-2: @llvm.fma
// FUSED-NEXT: ret
float polynomial(float x)
{
    return (3 * x - 5) * x + 7;
}

// FUSED-LABEL: @used_twice(
// FUSED-NOT: @llvm.fma
// FUSED: ret
float used_twice(float x)
{
    float scaled = x * 4097;
    return scaled - (scaled - x);
}
