// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s --check-prefixes=SLOW,MORE,CHECK
// RUN: foldjit explain %s --target=x86-64-v3 --fp=reassoc | FileCheck %s --check-prefixes=SLOW,MORE
// RUN: foldjit explain %s --target=x86-64-v3 --fp=reproducible | FileCheck %s --check-prefix=SLOW
// RUN: foldjit explain %s --target=x86-64-v3 --fp=fast --require-vector | FileCheck %s --check-prefix=FAST
// RUN: foldjit explain %s --target=x86-64-v3 --width=256 --json | FileCheck %s --check-prefix=JSON
#include <math.h>

// SLOW: in softmax: fadd loop of float: left scalar: a function of math.h is called for each element (line [[@LINE+7]])
// SLOW-NEXT: to vectorise it: allow vector math with --fp=fast
// FAST: in softmax: fadd loop of float: vectorised at 256 bits
float softmax(float *restrict out, const float *x, float top, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++)
        s += out[i] = expf(x[i] - top);
    return s;
}

// MORE: in entropy: fadd loop of double: left scalar: a function of math.h
// FAST: in entropy: fadd loop of double: vectorised at 256 bits
double entropy(const double *p, int n)
{
    double s = 0;
    for (int i = 0; i < n; i++)
        if (p[i] > 0)
            s -= p[i] * log(p[i]);
    return s;
}

// MORE: in eight: fadd tree of 8 x float: left scalar: a function of math.h
// FAST: in eight: fadd tree of 8 x float: vectorised at 256 bits
float eight(const float *x)
{
    return tanhf(x[0]) + tanhf(x[1]) + tanhf(x[2]) + tanhf(x[3]) + tanhf(x[4]) + tanhf(x[5]) +
           tanhf(x[6]) + tanhf(x[7]);
}

// The square roots repay the lane-by-lane calls.
// CHECK: in mixed: {{.*}} loop of float: vectorised
// CHECK-NEXT: to speed it up: allow vector math with --fp=fast
// JSON: "advice": "allow vector math with --fp=fast"
// FAST: in mixed: {{.*}} loop of float: vectorised
// FAST-NOT: --fp=fast
float mixed(const float *x, const float *y, int n)
{
    float m = 0;
    for (int i = 0; i < n; i++) {
        float t = sqrtf(sqrtf(x[i]) / y[i] + 1) / sqrtf(sqrtf(y[i]) / x[i] + 2);
        t = expf(sqrtf(t) / (x[i] + y[i]));
        m = t > m ? t : m;
    }
    return m;
}
