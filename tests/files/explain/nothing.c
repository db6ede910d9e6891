// RUN: foldjit explain %s --require-vector | FileCheck %s
// RUN: foldjit explain %s --json | FileCheck %s --check-prefix=JSON

// CHECK: no reductions found
// JSON: "reductions": []
int twice(int x)
{
    return x + x;
}
