// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s
// RUN: foldjit explain %s --target=x86-64-v3 --json | FileCheck %s --check-prefix=JSON
// RUN: not foldjit build %s --target=x86-64-v3 --require-vector -o %t.so 2>&1 | FileCheck %s --check-prefix=REQUIRED
// RUN: test ! -e %t.so

// Both remedies work.
// RUN: foldjit explain %s --target=x86-64-v3 --require-vector --fp=reassoc | FileCheck %s --check-prefix=REGROUPED
// RUN: foldjit explain %s --target=x86-64-v3 --require-vector -DPRAGMA | FileCheck %s --check-prefix=REGROUPED

float sum(const float *a, int n)
{
    float s = 0;
#ifdef PRAGMA
#pragma omp simd reduction(+ : s)
#endif
    for (int i = 0; i < n; i++) s += a[i];
    return s;
}

// CHECK: ordered.c:[[@LINE-4]]:{{[0-9]+}}: in sum: fadd loop of float: left scalar: float sum must keep its order
// CHECK-NEXT: to vectorise it: allow regrouping with --fp=reassoc or `#pragma omp simd reduction(+:s)`

// JSON: "form": "loop",
// JSON-NEXT: "kind": "fadd",
// JSON-NEXT: "type": "float",
// JSON-NEXT: "vectorized": false,
// JSON-NEXT: "reason": "float sum must keep its order",
// JSON-NEXT: "remedy": "allow regrouping with --fp=reassoc

// REQUIRED: ordered.c:[[@LINE-14]]:{{[0-9]+}}: error: {{.*}}float sum must keep its order
// REQUIRED: for (int i = 0; i < n; i++)

// REGROUPED: in sum: fadd loop of float: vectorised at 256 bits
// REGROUPED: * 256-bit {{.*}} accumulators: {{[0-9]+}}
