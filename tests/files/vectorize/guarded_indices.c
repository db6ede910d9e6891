// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=finish-vectorize | FileCheck %s
// REQUIRES: x86_64

// No lane branches: those that are off load from a constant.
// CHECK: select <{{[0-9]+}} x i1> %{{[0-9]+}}, <{{[0-9]+}} x i64>
// CHECK: inttoptr
long capped_cost(const short *a, const short *b, const int *cost, long n)
{
    long s = 0;
    for (long i = 0; i < n; i++) {
        int gap = a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];
        s += gap < 2048 ? cost[gap] : 11;
    }
    return s;
}
