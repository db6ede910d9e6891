// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 | FileCheck %s
// RUN: foldjit explain %s --target=x86-64-v3 --json | FileCheck %s --check-prefix=JSON
// RUN: foldjit explain %s --target=x86-64-v3 --width=128 | FileCheck %s --check-prefix=FORCED
// RUN: foldjit explain %s --target=x86-64-v3 --scalar | FileCheck %s --check-prefix=SCALAR
// RUN: foldjit build %s --target=x86-64-v3 --require-vector -o - | FileCheck %s --check-prefix=CODE
// RUN: foldjit build %s --target=x86-64-v3 --scalar -o - | not grep vpadd

// CHECK: tree.c:[[@LINE+11]]:{{[0-9]+}}: in sum16: add tree of 16 x i32: vectorised at {{128|256}} bits
// CHECK-NEXT: plan cycles loads shuffles extracts arithmetic fold latency
// CHECK-NEXT: {{^ +}}scalar
// CHECK-NEXT: 128-bit
// CHECK-NEXT: 256-bit
// CHECK-NOT: tree

// JSON: "function": "sum16",
// JSON: "line": [[@LINE+3]],
int sum16(const int *a)
{
    return a[0] + a[1] + a[2] + a[3] + a[4] + a[5] + a[6] + a[7] + a[8] + a[9] + a[10] + a[11] + a[12] + a[13] + a[14] + a[15];
}
// JSON: "form": "tree",
// JSON-NEXT: "kind": "add",
// JSON-NEXT: "type": "i32",
// JSON-NEXT: "leaves": 16,
// JSON-NEXT: "vectorized": true,
// JSON-NEXT: "width": [[WIDTH:128|256]],
// JSON-NEXT: "costs": [
// JSON: "width": 0,
// JSON-NEXT: "chosen": false,
// JSON: "width": [[WIDTH]],
// JSON-NOT: "width"
// JSON: "chosen": true,

// FORCED: vectorised at 128 bits
// FORCED: * 128-bit
// FORCED-NOT: 256-bit

// SCALAR: add tree of 16 x i32: left scalar: vectorising is switched off
// SCALAR-NEXT: to vectorise it: leave out --scalar
// SCALAR: * scalar

// CODE: vpaddd
