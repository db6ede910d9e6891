// RUN: foldjit opt %s -O2 -Wall -Werror=vla -fPIC -fno-strict-aliasing | FileCheck %s
// CHECK: @grows
// CHECK: nsw

// RUN: foldjit opt %s -fwrapv | FileCheck %s --check-prefix=WRAPS --implicit-check-not=nsw
// WRAPS: @grows
// WRAPS: icmp

// RUN: foldjit opt %s --passes=none | grep contract
// RUN: foldjit opt %s -ffp-contract=off | not grep -E 'contract|fma|fmla'

int grows(int x, int y) { return x + y > x; }

float dot(const float *x, const float *y, int n)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}
