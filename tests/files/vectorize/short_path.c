// REQUIRES: x86_64
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=finish-vectorize | FileCheck %s
// A search is slow to set up, so short inputs take scalar code. A plain sum needs no such path.

// CHECK-LABEL: @position
// CHECK: [[SHORT:%.*]] = icmp ult i32
// CHECK-NEXT: br i1 [[SHORT]]
// CHECK: fcmp ogt float
// CHECK: ret i32
// CHECK: x float>
int position(const float *x, int n)
{
    float top = x[0];
    int at = 0;
    for (int i = 1; i < n; i++)
        if (x[i] > top)
            top = x[i], at = i;
    return at;
}

// CHECK-LABEL: @total
// CHECK: ret i32
// CHECK-NOT: ret i32
int total(const int *x, int n)
{
    int s = 0;
    for (int i = 0; i < n; i++)
        s += x[i];
    return s;
}
