// REQUIRES: x86_64
// RUN: foldjit opt %s --target=x86-64-v3 --fp=fast --width=256 --accumulators=1 \
// RUN:     --passes=inline,find-math,vectorize | FileCheck %s
// RUN: foldjit opt %s --target=x86-64-v3 --fp=fast --scalar | FileCheck %s --check-prefix=SCALAR
#include <math.h>

// CHECK-LABEL: @both_arms(
// CHECK: call afn <8 x float> @fj.log(
// CHECK-NOT: @fj.log(
// CHECK: br
float both_arms(const float *p, const int *label, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++)
        s -= label[i] ? logf(p[i]) : 2 * logf(1 - p[i]);
    return s;
}

// One reduction of the argument, which begins with its product with 2 / pi, and one cold path.
// SCALAR-LABEL: @rotate(
// SCALAR: 0x3FE45F3060000000
// SCALAR-NOT: 0x3FE45F3060000000
// SCALAR: .cold:
// SCALAR-NEXT: @sinf
// SCALAR-NEXT: @cosf
float rotate(float x, float y, float angle)
{
    return x * cosf(angle) - y * sinf(angle);
}
