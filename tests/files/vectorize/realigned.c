// REQUIRES: x86_64
// RUN: foldjit opt %s --target=x86-64-v4 --fp=reassoc --width=512 --accumulators=4 | FileCheck %s

// CHECK-LABEL: @bends(
// CHECK: @fj.m.{{align|perm}}
float bends(const float *x, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++)
        s += x[i] * x[i + 1] + x[i + 2] * x[i + 3];
    return s;
}
