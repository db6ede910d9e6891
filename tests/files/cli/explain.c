// RUN: foldjit explain %s --json --width=128 --bind=n=32 | FileCheck %s --check-prefix=BOUND
// RUN: foldjit explain %s --json --width=128 | FileCheck %s --check-prefix=LOOP
// RUN: foldjit explain %s --json --scalar | FileCheck %s --check-prefix=SCALAR
// RUN: foldjit build %s -o %t.so --width=128 --require-vector
// RUN: not foldjit build %s -o %t.o '-DMORE=, a[s] = 1' --require-vector 2>&1 | FileCheck %s
// RUN: test ! -e %t.o

#ifndef MORE
#define MORE
#endif

int sum(int *a, int n)
{
    int s = 0;
    for (int i = 0; i < n; i++)
        s += a[i] MORE;
    // CHECK: explain.c:[[@LINE-2]]:{{[0-9]+}}: error: this add reduction is left scalar
    return s;
}

// BOUND: "reductions": [
// BOUND: "function": "sum"
// BOUND: "line": 16
// BOUND: "form": "tree"
// BOUND: "kind": "add"
// BOUND: "leaves": 32
// BOUND: "vectorized": true
// BOUND: "width": 128

// LOOP: "form": "loop"
// LOOP: "vectorized": true

// SCALAR: "vectorized": false
// SCALAR-NEXT: "reason":
