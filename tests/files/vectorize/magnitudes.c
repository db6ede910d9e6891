// REQUIRES: x86_64
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=emit-loops | FileCheck %s
#define MAGNITUDE(x) ((x) < 0 ? -(x) : (x))

// No zero beats the start, so its sign does not matter.
// CHECK-LABEL: @from_zero
// CHECK: fabs.v4f64
double from_zero(const double *x, int n)
{
    double top = 0;
    for (int i = 0; i < n; i++)
        if (MAGNITUDE(x[i]) > top)
            top = MAGNITUDE(x[i]);
    return top;
}

// CHECK-LABEL: @from_below
// CHECK-NOT: call {{.*}}fabs
// CHECK: ret double
double from_below(const double *x, int n)
{
    double top = -1;
    for (int i = 0; i < n; i++)
        if (MAGNITUDE(x[i]) > top)
            top = MAGNITUDE(x[i]);
    return top;
}
