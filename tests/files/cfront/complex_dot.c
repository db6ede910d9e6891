// REQUIRES: x86_64
// RUN: foldjit explain %s --fp=reassoc --target=x86-64-v3 --require-vector | FileCheck %s
// RUN: foldjit opt %s --passes=none >%t.ll && foldjit opt %t.ll --passes=none | diff - %t.ll
// RUN: foldjit opt %s --function=total --passes=none | grep -c "fadd reassoc" | grep -x 2
#include <complex.h>
#include <stdio.h>

// CHECK: in dot: {{.*}} vectorised at 256 bits
float complex dot(const float complex *x, const float complex *y, long n)
{
    float complex sum = 0;
    for (long i = 0; i < n; i++)
        sum += conjf(x[i]) * y[i];
    return sum;
}

int print(long double x)
{
    return printf("%Lf %d", x * 0.1L, x < 2);
}

double complex total(const double complex *x, long n)
{
    double complex sum = 0;
#pragma omp simd reduction(+ : sum)
    for (long i = 0; i < n; i++)
        sum += x[i] * x[i];
    return sum;
}

// CHECK: in add_dot: {{.*}} vectorised at 256 bits
void add_dot(float complex *sum, const float complex *x, const float complex *y, long n)
{
    for (long i = 0; i < n; i++)
        *sum += x[i] * y[i];
}
