// REQUIRES: x86_64
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=finish-vectorize | FileCheck %s
// RUN: foldjit build %s --target=x86-64-v3 -o %t.s && FileCheck %s --check-prefix=ASM < %t.s
// A search is slow to set up, so short inputs take scalar code. A plain sum needs no such path.

// The short path saves no registers for the other.
// ASM: {{^}}position:
// ASM-NOT: push
// ASM: jmp {{.*}}position{{.}}long

// CHECK-LABEL: @position
// CHECK: [[SHORT:%.*]] = icmp ule i32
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

// However many the rows, their sums may be too short for a vector.
// CHECK-LABEL: @filter
// CHECK: [[SHORT:%.*]] = icmp ule i32
// CHECK-NEXT: br i1 [[SHORT]]
// CHECK: mul{{.*}} i32
// CHECK: ret void
// CHECK: x i32>
void filter(int *restrict y, const int *weight, int n, int order)
{
    for (int i = order; i < n; i++) {
        int s = 0;
        for (int k = 0; k < order; k++)
            s += weight[k] * y[i - 1 - k];
        y[i] += s >> 8;
    }
}
